/// Builds operations on values that have an element for each SIMD lane.
#ifndef GANGWAY_CODEGEN_CPU_WIDEBUILDER_H
#define GANGWAY_CODEGEN_CPU_WIDEBUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace gangway {

/// A wide number is a vector, and a wide struct is a struct of wide fields. A
/// mask is a wide `i1`.
class WideBuilder {
public:
  WideBuilder(llvm::IRBuilderBase &B, unsigned Lanes) : B(B), Lanes(Lanes) {}

  [[nodiscard]] llvm::Type *typeOf(llvm::Type *T) const;
  [[nodiscard]] llvm::Constant *allLanes() const;
  llvm::Value *splat(llvm::Value *V);
  /// `First`, `First + Step` and so on, for an integer or a pointer.
  llvm::Value *series(llvm::Value *First, int64_t Step);
  /// `Mask` may be a plain `i1` too.
  llvm::Value *blend(llvm::Value *Mask, llvm::Value *Then, llvm::Value *Else);
  /// Takes a mask, or a plain `i1`.
  llvm::Value *any(llvm::Value *Mask);
  llvm::Value *bitsOf(llvm::Value *Mask);
  void forEachLane(llvm::Value *Mask,
                   llvm::function_ref<void(llvm::Value *Lane)> Body);

  // In memory, each field is an array of whole bytes for each lane.
  llvm::Value *makeRoom(llvm::Type *T);
  void put(llvm::Type *T, llvm::Value *Wide, llvm::Value *Room);
  llvm::Value *get(llvm::Type *T, llvm::Value *Room);
  llvm::Value *spill(llvm::Type *T, llvm::Value *Wide);
  void putLane(llvm::Value *V, llvm::Value *Room, llvm::Value *Lane);
  llvm::Value *getLane(llvm::Type *T, llvm::Value *Room, llvm::Value *Lane);

  // For lanes whose elements lie `Apart` elements from each other.
  llvm::Value *load(llvm::Type *T, llvm::Value *First, int64_t Apart,
                    llvm::Align Known, llvm::Value *Mask);
  void store(llvm::Value *Wide, llvm::Value *First, int64_t Apart,
             llvm::Align Known, llvm::Value *Mask);

private:
  using Field = llvm::function_ref<llvm::Value *(unsigned, llvm::Type *)>;
  llvm::Value *assemble(llvm::Type *Whole, llvm::Type *Parts, Field Each);
  [[nodiscard]] llvm::Type *roomFor(llvm::Type *T) const;
  llvm::Value *spread(llvm::Value *Wide, int64_t Apart);
  llvm::Value *lowestAddress(llvm::Type *T, llvm::Value *First, int64_t Apart);

  llvm::IRBuilderBase &B;
  unsigned Lanes;
};

} // namespace gangway

#endif
