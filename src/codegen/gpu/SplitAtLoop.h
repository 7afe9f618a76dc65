/// Cuts a band's body at its one loop, so that many points can take each step
/// of the loop together.
#ifndef GANGWAY_CODEGEN_GPU_SPLITATLOOP_H
#define GANGWAY_CODEGEN_GPU_SPLITATLOOP_H

#include "codegen/bands/Outline.h"
#include "region/Reducer.h"

namespace gangway {

/// All values are the body's, which is left as a mere store of expressions.
struct SplitBody {
  /// Gives a struct of the first `State`, and then of `Kept`.
  Outlined Before;
  /// Gives a struct of the next `State`.
  Outlined Step;
  /// Gives the body's result.
  Outlined After;

  llvm::Value *Counter = nullptr;
  llvm::Value *Count = nullptr;
  /// What one step hands to the next.
  llvm::SmallVector<llvm::Value *> State;
  /// How each of those is reduced, up to the first that is no reduction.
  llvm::SmallVector<Reducer> Reducers;
  /// What the later pieces need of `Before`, and cannot compute again.
  llvm::SmallVector<llvm::Value *> Kept;

  /// A value that `Step` takes instead of loading it.
  struct Read {
    llvm::Value *StandIn;
    llvm::Instruction *Source;
    /// Whether the next step's lies nearer in memory than the next point's.
    bool StepsAreAdjacent;
  };
  llvm::SmallVector<Read> Reads;
  /// The stand-ins of two reads, if a step only adds their product to a double.
  std::optional<std::array<llvm::Value *, 2>> Factors;
};

/// Needs a body that `shapeContraction` took, with `Depth` counters, and a loop
/// that runs at least once.
SplitBody splitAtLoop(llvm::Function &Body, unsigned Depth);

/// Whether a value is arithmetic on the body's arguments.
bool followsFromArguments(llvm::Value *V);

} // namespace gangway

#endif
