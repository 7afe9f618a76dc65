#ifndef GANGWAY_CODEGEN_CPU_WIDEOPERATIONS_H
#define GANGWAY_CODEGEN_CPU_WIDEOPERATIONS_H

#include "codegen/cpu/WideBuilder.h"
#include "codegen/cpu/Widen.h"

namespace gangway {

/// Does a scalar function's instructions for the lanes of a mask, which is
/// never empty. A value that has a stride is computed for the first lane alone.
class WideOperations {
public:
  WideOperations(llvm::IRBuilderBase &B, const Divergence &D,
                 const WideShape &Shape)
      : B(B), D(D), Shape(Shape), Wide(B, Shape.Lanes) {}

  /// Takes all but phis and terminators.
  void emit(llvm::Instruction &I, llvm::Value *Mask);

  [[nodiscard]] llvm::Type *typeOf(const llvm::Value *Old) const;
  void set(const llvm::Value *Old, llvm::Value *New) { Values[Old] = New; }
  /// Needs a value that has a stride.
  [[nodiscard]] llvm::Value *first(llvm::Value *Old) const {
    return Values.lookup_or(Old, Old);
  }
  llvm::Value *wide(llvm::Value *Old);
  llvm::Value *uniformOrWide(llvm::Value *Old);

private:
  llvm::Instruction *
  copy(llvm::Instruction &I, llvm::Type *T,
       llvm::function_ref<llvm::Value *(llvm::Use &)> Operand);
  llvm::Value *emitOnce(llvm::Instruction &I);
  llvm::Value *emitArithmetic(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *emitSeriesDivision(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *emitForEachLane(llvm::Instruction &I, llvm::Value *Mask);
  void fetchAhead(llvm::Value *First, int64_t Bytes);
  llvm::Value *emitAccess(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *emitSpan(llvm::Instruction &I, llvm::Value *First, int64_t Apart,
                        llvm::Value *Mask);
  llvm::Value *emitScattered(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *emitCall(llvm::CallBase &Call, llvm::Value *Mask);
  llvm::Value *emitIntrinsic(llvm::CallBase &Call, llvm::Value *Mask);
  llvm::Value *emitVectorMath(llvm::CallBase &Call, llvm::Value *Mask);
  llvm::Value *emitVariantCall(llvm::CallBase &Call, llvm::Value *Mask);

  llvm::IRBuilderBase &B;
  const Divergence &D;
  const WideShape &Shape;
  WideBuilder Wide;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Values;
};

} // namespace gangway

#endif
