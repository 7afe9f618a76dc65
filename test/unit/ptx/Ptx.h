/// Runs the PTX that LLVM writes, so that the mock driver can give a GPU's
/// results. It knows the instructions of ordinary kernels, and no calls.
#ifndef GANGWAY_TEST_UNIT_PTX_PTX_H
#define GANGWAY_TEST_UNIT_PTX_PTX_H

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gangway::test::ptx {

/// The registers that every lane starts with. Each index or count has three.
enum Special : uint8_t {
  Zero,
  LocalMemory,
  LaneIndex,
  LaneCount = LaneIndex + 3,
  GangIndex = LaneCount + 3,
  GangCount = GangIndex + 3,
  FirstRegister = GangCount + 3
};

/// Its value is the sum of both. All addresses are the host's.
struct Operand {
  unsigned Register = Zero;
  uint64_t Constant = 0;
};

struct Type {
  /// `b`, `u`, `s` or `f`.
  char Kind = 'b';
  unsigned Bits = 64;
};

struct Instruction;

struct Lane {
  enum State : uint8_t { Running, AtBarrier, AtShuffle, Ended };
  uint64_t operator[](const Operand &From) const {
    return Registers[From.Register] + From.Constant;
  }

  uint64_t *Registers;
  size_t Next = 0;
  State Is = Running;
};

using Action = void (*)(const Instruction &, Lane &);

struct Instruction {
  /// Whether the name has that part, as `mul.wide.u32` has `wide`.
  [[nodiscard]] bool has(std::string_view Part) const;

  std::string Text;
  std::vector<std::string> Parts;
  /// The name's first and last type, which differ in a conversion.
  Type To;
  Type From;
  /// The members of a list in braces count one by one.
  std::vector<Operand> Operands;
  bool StartsWithList = false;
  /// The instruction runs if this is `GuardValue`.
  unsigned Guard = Zero;
  bool GuardValue = false;
  Action Do = nullptr;
};

/// For an unknown instruction, the action ends the program.
Action actionOf(const Instruction &I);

struct Kernel {
  std::vector<Instruction> Code;
  unsigned Registers = FirstRegister;
  uint64_t LocalBytes = 0;
  uint64_t ParameterBytes = 0;
  alignas(16) std::array<char, 32768> Parameters{};
  uint64_t SharedBytes = 0;
  alignas(16) std::array<char, 49152> Shared{};
};

struct Module {
  explicit Module(const std::string &Text);

  std::map<std::string, Kernel> Kernels;
  std::map<std::string, std::vector<uint64_t>> Globals;
};

using Extent = std::array<uint32_t, 3>;

/// Every other launch takes its gangs and lanes backwards, and shared memory
/// starts as NaNs, so that a race or a missing store changes the result.
void launch(Kernel &K, const Extent &Grid, const Extent &Block,
            std::span<const char> Arguments);

} // namespace gangway::test::ptx

#endif
