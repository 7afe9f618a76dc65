/// What the runtime and `gangway-specialize` agree on.
///
/// The facts of a launch are a list of numbers: its block, its grid, and the
/// parameters that the kernel's `KernelFacts` name. The helper compiles the
/// kernel again for the facts that stay the same, and leaves an image in the
/// user's cache. An image with no cubin says that it could not.
#ifndef GANGWAY_ABI_SPECIALIZATION_H
#define GANGWAY_ABI_SPECIALIZATION_H

#include <cstdint>
#include <span>
#include <string>

namespace gangway::abi {

constexpr char SpecializerName[] = "gangway-specialize";
/// LLVM prunes only the files of a cache whose names start with this.
constexpr char CacheFilePrefix[] = "llvmcache-";

constexpr unsigned FirstBlockFact = 0;
constexpr unsigned FirstGridFact = 3;
constexpr unsigned FirstParameterFact = 6;
/// A file's name has a digit for every four.
constexpr unsigned MostFacts = 512;
/// Stands for a fact that changes between launches.
constexpr int64_t UnknownFact = INT64_MIN;
/// A pointer's fact is its alignment, up to this.
constexpr int64_t MostAlignment = 16;

struct ParameterFact {
  /// In the kernel's arguments.
  uint32_t Offset;
  /// Of an integer, which is read as unsigned. 0 for a pointer.
  uint32_t Bytes;
};

/// Is followed by its `ParameterFact`s, and then by the kernel's name.
struct KernelFacts {
  /// Roughly the instructions that a lane runs.
  uint64_t Weight;
  /// The number of its iteration function in the bitcode, or 0 if it has none
  /// and cannot be fused. See `Sequences.h`.
  uint64_t Iteration;
  uint64_t NumParameters;
};

/// As the helper's command line has them: `128,1,1,?,1,1,9`.
inline std::string printFacts(std::span<const int64_t> Facts) {
  std::string Text;
  for (const int64_t Fact : Facts)
    Text += (Fact == UnknownFact ? "?" : std::to_string(Fact)) + ",";
  Text.pop_back();
  return Text;
}

} // namespace gangway::abi

#endif
