/// A launch's iteration, with all of its sizes as constants.
#ifndef GANGWAY_SPECIALIZE_FUSE_STAGE_H
#define GANGWAY_SPECIALIZE_FUSE_STAGE_H

#include "abi/Sequences.h"
#include "specialize/fuse/Box.h"

#include "llvm/IR/Function.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace gangway::fuse {

/// On each of a stage's loads and stores of arrays, with its `Access::Number`.
constexpr llvm::StringLiteral AccessMetadata = "gangway.access";
std::optional<unsigned> accessNumberOf(const llvm::Instruction &I);

struct Access {
  /// One range of bytes, unless the access is affine.
  Box Reach;
  unsigned Number;
  bool Writes;
  bool IsAffine;
  /// Every iteration makes it.
  bool IsCertain;
  /// Roughly the bytes of all the times that it is made.
  double Traffic;
};

struct Stage {
  /// Where a parameter lies in the launch's arguments.
  struct Place {
    int64_t Offset;
    int64_t Bytes;
  };
  struct Pointer {
    int64_t Place;
    abi::Trace::Fact Target;
  };

  [[nodiscard]] unsigned rank() const {
    return llvm::count_if(Counts, [](int64_t Count) { return Count > 1; });
  }

  /// Takes three counters, the start of each of `Arrays`, and `Scalars`.
  llvm::Function *Code = nullptr;
  llvm::SmallVector<int64_t> Arrays;
  llvm::SmallVector<Place> Scalars;
  llvm::SmallVector<Pointer> Pointers;
  int64_t SteeringOffset = 0;

  /// The axes are in the order of the first store's strides, and go upwards.
  /// Each has its counter, which may go the other way.
  Point Counts;
  std::array<unsigned, Rank> Counters{0, 1, 2};
  std::array<bool, Rank> IsReversed{};

  std::vector<Access> Accesses;
  /// The instructions of one iteration, each weighted by its time.
  double Work = 0;
  /// Roughly how often an iteration waits for memory.
  double Trips = 1;
  /// No value that it loads can make it fault or go on for long.
  bool IsHarmless = false;
  /// The `abi::FusionKind`s that its file allows.
  unsigned Kinds = 0;
  /// The same in pieces that each make one store, if they are independent.
  std::vector<Stage> Parts;
};

/// Nothing if the launch's counts are not known, or if it may reach memory in
/// another way than by loads and stores of the trace's arrays.
std::optional<Stage> makeStage(llvm::Function &Iteration,
                               const abi::Trace::Launch &Launch,
                               const abi::Trace &T,
                               llvm::TargetMachine &Target);

/// A stage that copies those bytes from its first array to its second.
Stage makeCopyStage(llvm::Module &M, const Box &Bytes);

bool conflict(const Access &A, const Access &B);

} // namespace gangway::fuse

#endif
