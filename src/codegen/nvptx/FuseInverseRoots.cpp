#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"

#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway::nvptx {
namespace {

/// One step of Newton's method after each of the GPU's estimates rounds the
/// root and then its inverse correctly, where no term can underflow.
Value *emitForOrdinary(IRBuilder<> &B, Value *X) {
  Type *T = X->getType();
  const auto Fma = [&](Value *Left, Value *Right, Value *Addend) {
    return B.CreateFMA(Left, Right, Addend);
  };
  Value *Estimate = B.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_ftz_f, X);
  Value *Rough = B.CreateFMul(X, Estimate);
  Value *Root = Fma(Fma(B.CreateFNeg(Rough), Rough, X),
                    B.CreateFMul(Estimate, ConstantFP::get(T, 0.5)), Rough);
  Value *Inverse = B.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, Root);
  return Fma(Fma(B.CreateFNeg(Root), Inverse, ConstantFP::get(T, 1)), Inverse,
             Inverse);
}

void fuse(Instruction &Division, Instruction &Root) {
  // The bits of 2^-100, and of the largest float.
  constexpr uint32_t Least = 27U << 23;
  constexpr uint32_t Greatest = 0x7f7fffff;
  IRBuilder<> B(&Division);
  Value *X = Root.getOperand(0);
  Value *Fast = emitForOrdinary(B, X);
  BasicBlock *Before = Division.getParent();
  Instruction *Rare = SplitBlockAndInsertIfThen(
      B.CreateICmpUGT(
          B.CreateSub(B.CreateBitCast(X, B.getInt32Ty()), B.getInt32(Least)),
          B.getInt32(Greatest - Least)),
      &Division, false,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(&Division);
  PHINode *Result = B.CreatePHI(X->getType(), 2);
  Division.replaceAllUsesWith(Result);
  for (Instruction *Exact : {&Root, &Division})
    Exact->moveBefore(Rare->getIterator());
  Result->addIncoming(Fast, Before);
  Result->addIncoming(&Division, Rare->getParent());
}

} // namespace

void fuseInverseRoots(Module &M) {
  for (Function &F : M)
    for (BinaryOperator *Division : instructionsOf<BinaryOperator>(F))
      if (Instruction *Root = nullptr;
          Division->getType()->isFloatTy() && !Division->hasApproxFunc() &&
          match(Division, m_FDiv(m_FPOne(), m_OneUse(m_Instruction(Root)))) &&
          match(Root, m_Sqrt(m_Value())) && !Root->hasApproxFunc())
        fuse(*Division, *Root);
}

} // namespace gangway::nvptx
