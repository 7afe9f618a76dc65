/// What the runtime and `gangway-specialize` agree on for fusing launches.
///
/// The runtime records a series of launches that keeps coming back, as a
/// `Trace`. The helper answers with `Rule`s, each of which replaces a stretch
/// of it by fewer launches. A rule leaves memory as its launches would have,
/// so it holds wherever they follow each other.
#ifndef GANGWAY_ABI_SEQUENCES_H
#define GANGWAY_ABI_SEQUENCES_H

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gangway::abi {

/// The ways to make one kernel of several launches.
enum FusionKind : uint8_t {
  /// Gangs take independent launches side by side, and one gang takes a chain
  /// of tiny ones.
  SharesLaunch = 1U << 0,
  /// A lane takes the same iteration of each.
  JoinsIterations = 1U << 1,
  /// A gang takes a tile through all of them, and computes its halo again.
  RecomputesHalo = 1U << 2,
};

/// Stands for no array and no launch.
constexpr int64_t NoIndex = -1;

struct Trace {
  /// No two overlap.
  struct Array {
    int64_t Bytes;
    /// The address, modulo `MostAlignment`.
    int64_t Phase;
    /// Whether a rule may keep it in a spare copy for a while.
    int64_t MayMove;
    /// It is only the memory that a pointer of the program's points into, and
    /// the pointer may lead to other memory too.
    int64_t IsGuessed;
  };
  /// One of the kernel's `ParameterFact`s. A pointer is an offset in an array.
  struct Fact {
    bool operator==(const Fact &) const = default;
    int64_t Value;
    int64_t Array;
  };
  struct Launch {
    bool operator==(const Launch &) const = default;
    template <typename Visitor> void fields(Visitor &Visit) {
      Visit(Image, Iteration, Facts);
    }
    /// Among the job's images.
    int64_t Image;
    /// See `KernelFacts::Iteration`.
    int64_t Iteration;
    std::vector<Fact> Facts;
  };

  template <typename Visitor> void fields(Visitor &Visit) {
    Visit(Kinds, IsForTesting, SpareBytes, Arrays, Launches);
  }
  /// The `FusionKind`s that the user allows.
  int64_t Kinds = 0;
  /// Fuse all that is legal, whether or not it pays, and in small tiles.
  int64_t IsForTesting = 0;
  /// The most that a rule's spare copies may take.
  int64_t SpareBytes = 0;
  std::vector<Array> Arrays;
  std::vector<Launch> Launches;
};

/// Its launches are counted from the start of the trace.
struct Rule {
  /// Bytes of a step's arguments. They are the address `From` bytes into an
  /// array or its spare copy, or else lie at `From` in a launch's arguments.
  struct Piece {
    int64_t To;
    int64_t Bytes;
    int64_t From;
    int64_t Launch = NoIndex;
    int64_t Array = NoIndex;
    int64_t IsSpare = 0;
  };
  struct Step {
    template <typename Visitor> void fields(Visitor &Visit) {
      Visit(Kernel, Kind, First, Count, Grid, Block, Pieces);
    }
    /// For `fusedKernelName`. With `NoIndex`, it is the launch `First`, and the
    /// pieces change some of its arguments.
    int64_t Kernel = NoIndex;
    /// A `FusionKind`, or 0 if it only fills spare copies.
    int64_t Kind = 0;
    /// The launches whose work it does.
    int64_t First = 0;
    int64_t Count = 1;
    std::array<uint32_t, 3> Grid{1, 1, 1};
    std::array<uint32_t, 3> Block{1, 1, 1};
    /// In the order of `To`. A fused kernel's last is a `Steering`.
    std::vector<Piece> Pieces;
  };

  template <typename Visitor> void fields(Visitor &Visit) {
    Visit(First, Count, Steps);
  }
  int64_t First = 0;
  int64_t Count = 0;
  std::vector<Step> Steps;
};

inline std::string fusedKernelName(int64_t Kernel) {
  return "gangway_fused_" + std::to_string(Kernel);
}

/// Moves plain records, vectors and all that has `fields` to bytes, or back.
template <bool Writes> struct Serializer {
  template <typename... Types> void operator()(Types &...Values) {
    (visit(Values), ...);
  }
  template <typename T> void visit(std::vector<T> &List) {
    uint64_t Size = List.size();
    visit(Size);
    List.resize(Size);
    for (T &Member : List)
      visit(Member);
  }
  template <typename T> void visit(T &Value) {
    if constexpr (!std::is_trivially_copyable_v<T>)
      Value.fields(*this);
    else if constexpr (Writes)
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    else
      Bytes.remove_prefix(
          Bytes.copy(reinterpret_cast<char *>(&Value), sizeof Value));
  }

  std::conditional_t<Writes, std::string, std::string_view> Bytes;
};

template <typename T> std::string toBytes(T Value) {
  Serializer<true> Writer;
  Writer(Value);
  return Writer.Bytes;
}

template <typename T> T fromBytes(std::string_view Bytes) {
  T Value;
  Serializer<false>{Bytes}(Value);
  return Value;
}

} // namespace gangway::abi

#endif
