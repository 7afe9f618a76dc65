#include "analysis/Subscripts.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {

/// From the base to the access. Empty if something else lies between them.
static SmallVector<GEPOperator *, 4> stepsOf(const Access &A) {
  SmallVector<GEPOperator *, 4> Steps;
  Value *Pointer = A.Pointer;
  for (; auto *Step = dyn_cast<GEPOperator>(Pointer);
       Pointer = Step->getPointerOperand())
    Steps.insert(Steps.begin(), Step);
  if (Pointer != A.Base)
    Steps.clear();
  return Steps;
}

SmallVector<Subarray, 4> subarraysOf(AffineModel &Model, const Access &A) {
  const auto *Bytes = dyn_cast_or_null<ConstantInt>(A.Bytes);
  if (!Bytes)
    return {};
  const DataLayout &Layout = A.At->getDataLayout();
  SmallVector<Subarray, 4> Around;
  Affine Offset;
  Type *Element = nullptr;
  for (GEPOperator *Step : stepsOf(A)) {
    const bool StaysInside =
        Element && match(Step->getOperand(1), m_Zero()) &&
        Layout.getTypeAllocSize(Step->getSourceElementType()) <=
            Layout.getTypeAllocSize(Element);
    if (!StaysInside)
      Around.clear();
    ArrayType *Array = nullptr;
    for (auto It = gep_type_begin(Step); It != gep_type_end(Step);
         Array = dyn_cast<ArrayType>(It.getIndexedType()), ++It) {
      // An extent of 0 or 1 stands for one that is not known.
      if (Array && Array->getNumElements() <= 1)
        Around.clear();
      else if (Array)
        Around.push_back({Offset, int64_t(Layout.getTypeAllocSize(Array))});
      const Affine Index = Model.of(It.getOperand());
      append_range(Offset.NoWrap, Index.NoWrap);
      StructType *Struct = It.getStructTypeOrNull();
      Offset.Value =
          Offset.Value +
          (Struct
               ? int64_t(Layout.getStructLayout(Struct)->getElementOffset(
                     Index.Value.constantTerm()))
               : Index.Value * int64_t(It.getSequentialElementStride(Layout)));
    }
    Element = Step->getResultElementType();
  }
  if (Around.empty() ||
      Bytes->getZExtValue() > Layout.getTypeAllocSize(Element))
    return {};
  Around.push_back({Offset, Bytes->getSExtValue()});
  return Around;
}

SmallVector<Polynomial, 4> guessDimensions(AffineModel &Model,
                                           const Access &A) {
  const DataLayout &Layout = A.At->getDataLayout();
  SmallVector<Polynomial, 4> Found;
  for (GEPOperator *Step : stepsOf(A))
    for (auto It = gep_type_begin(Step); It != gep_type_end(Step); ++It) {
      if (It.isStruct())
        continue;
      const auto Scale = int64_t(It.getSequentialElementStride(Layout));
      Value *Rest = It.getOperand();
      if (It.getIndexedType()->isArrayTy()) {
        Found.push_back(Model.of(Rest).Value * Scale);
        continue;
      }
      // Flang adds each dimension, on the left, to the sum of those before it.
      for (Value *Higher = nullptr, *Lower = nullptr;
           Rest->getType()->isIntegerTy(64) &&
           match(Rest, m_NSWAdd(m_Value(Higher), m_Value(Lower))) &&
           (isa<Constant>(Higher) ||
            match(Higher, m_Mul(m_Value(), m_Value())));
           Rest = Lower)
        Found.push_back(Model.of(Higher).Value * Scale);
    }
  return Found;
}

} // namespace gangway
