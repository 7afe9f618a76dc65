/// Says how values and control flow differ between lanes that run a function
/// side by side.
///
/// Proves: a stride holds among the lanes that compute the value, modulo its
/// width, and a block that is not split runs for all of its parent's lanes.
/// Likely strides prove nothing, so the code that uses one tests it.
/// Assumes: the lanes run independent iterations.
#ifndef GANGWAY_ANALYSIS_DIVERGENCE_H
#define GANGWAY_ANALYSIS_DIVERGENCE_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace gangway {

/// A function's blocks as nested statements. To run a block and then each of
/// its children's trees, again and again if it heads a loop, passes every block
/// after all that lead to it.
///
/// Needs reducible control flow, without switches, in LCSSA form.
class BlockTree {
public:
  explicit BlockTree(llvm::Function &F);

  struct Node {
    /// The nearest dominator that is in no other loops than the block.
    llvm::BasicBlock *Parent = nullptr;
    llvm::SmallVector<llvm::BasicBlock *, 2> Children;
    /// The conditional branches on the ways from the parent.
    llvm::SmallVector<const llvm::BranchInst *, 2> Forks;
    /// Whether every way from the parent leads here.
    bool IsCertain = true;
  };
  [[nodiscard]] const Node &operator[](const llvm::BasicBlock *Block) const {
    return Nodes.find(const_cast<llvm::BasicBlock *>(Block))->second;
  }

  llvm::Function &F;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  /// In reverse post-order.
  llvm::MapVector<llvm::BasicBlock *, Node> Nodes;

private:
  void addWaysTo(llvm::BasicBlock *Block, Node &New) const;
};

/// See `CounterMetadata`. Null if the loop is not counted.
const llvm::PHINode *counterOf(const llvm::Loop &L);
std::optional<int64_t> fixedTripsOf(const llvm::Loop &L);

/// How much a value grows from one lane to the next, modulo its width: in bytes
/// for a pointer. Nothing if it follows no such rule.
using Stride = std::optional<int64_t>;
using Strides = llvm::DenseMap<const llvm::Value *, Stride>;

class Divergence {
public:
  /// The lanes differ in `Given`, and in what follows from that.
  Divergence(const BlockTree &Tree, const Strides &Given);

  /// It holds among the lanes that compute the value.
  [[nodiscard]] Stride strideOf(const llvm::Value *V) const;
  /// Also looks through what seldom breaks a stride, such as a clamp or a wrap.
  [[nodiscard]] Stride likelyStrideOf(const llvm::Value *V) const;
  [[nodiscard]] bool isUniform(const llvm::Value *V) const {
    return strideOf(V) == 0;
  }

  /// Whether the block may run for only some of its parent's lanes. A loop's
  /// header does if lanes leave the loop at different times.
  [[nodiscard]] bool isSplit(const llvm::BasicBlock *Block) const {
    return Split.contains(Block);
  }
  /// Whether lanes may arrive by different edges, or at different times.
  [[nodiscard]] bool isJoin(const llvm::BasicBlock *Block) const {
    return Joins.contains(Block);
  }
  [[nodiscard]] bool hasUniformControl() const {
    return Split.empty() && Joins.empty();
  }

  const BlockTree &Tree;

private:
  bool updateControl(llvm::BasicBlock &Block);
  [[nodiscard]] bool losesLanes(const llvm::Loop &L) const;
  [[nodiscard]] Stride strideOfPhi(const llvm::PHINode &Phi) const;
  [[nodiscard]] Stride guessStride(const llvm::Instruction &I) const;

  Strides Exact;
  Strides Likely;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Split;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Joins;
};

} // namespace gangway

#endif
