/// Starts and ends a kernel that runs the stages of several launches.
#ifndef GANGWAY_SPECIALIZE_FUSE_FUSEDKERNEL_H
#define GANGWAY_SPECIALIZE_FUSE_FUSEDKERNEL_H

#include "specialize/fuse/Sequence.h"

#include "llvm/IR/IRBuilder.h"

namespace gangway::fuse {

using Position = std::array<llvm::Value *, Rank>;

/// The code is written against `abi/Primitives.h`.
class FusedKernel {
public:
  FusedKernel(llvm::Module &M, const Sequence &Launches, int64_t First);

  /// The start of an array, where it is now or in its other copy.
  llvm::Value *array(int64_t Array, bool IsOtherCopy = false);
  /// Inlines one iteration of a launch's stage, whose place is given as `i32`s.
  /// Gives its accesses, each with its `Access::Number`.
  llvm::SmallVector<std::pair<llvm::Instruction *, unsigned>>
  run(const Stage &S, int64_t Launch, const Position &Iteration);

  /// Gives the kernel its name and its parameters. In the step's pieces, the
  /// launches count from `First`, and `IsSpare` means an array's other copy.
  /// `SharesArrays` says that lanes read what others have written.
  void finish(abi::Rule::Step &Step, bool SharesArrays);

  llvm::IRBuilder<> B;

private:
  llvm::Value *input(llvm::Type *T, const abi::Rule::Piece &From);

  const Sequence &Launches;
  int64_t First;
  llvm::Function *Body;
  /// Each is stood for by an instruction, until it is a parameter.
  llvm::SmallVector<std::pair<llvm::Instruction *, abi::Rule::Piece>> Inputs;
};

/// Whether one kernel can take the stages, by the bytes of its parameters and
/// the mode of its arithmetic.
bool fitOneKernel(const Sequence &Launches, Stretch Group);

} // namespace gangway::fuse

#endif
