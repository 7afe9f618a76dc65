#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway::nvptx {
namespace {

struct Product {
  Instruction *Multiply = nullptr;
  bool IsNegated = false;
};

/// A product that was moved out of the sum's loop stays there.
Product productIn(Instruction &Sum, unsigned Side, const LoopInfo &Loops) {
  Value *Term = Sum.getOperand(Side);
  const bool IsNegated = match(Term, m_FNeg(m_Value(Term)));
  auto *Multiply = dyn_cast<Instruction>(Term);
  if (!Multiply || Multiply->getOpcode() != Instruction::FMul ||
      !Multiply->hasAllowContract() ||
      Loops.getLoopFor(Multiply->getParent()) !=
          Loops.getLoopFor(Sum.getParent()))
    return {};
  return {Multiply,
          IsNegated != (Side == 1 && Sum.getOpcode() == Instruction::FSub)};
}

/// Of two products, it takes the one that is likelier to have no use left.
Value *fuse(IRBuilder<> &B, Instruction &Sum, const LoopInfo &Loops,
            Intrinsic::ID Fused) {
  if (!is_contained({Instruction::FAdd, Instruction::FSub}, Sum.getOpcode()) ||
      !Sum.hasAllowContract())
    return nullptr;
  const std::array Terms{productIn(Sum, 0, Loops), productIn(Sum, 1, Loops)};
  const unsigned Side = !Terms[0].Multiply || (Terms[1].Multiply &&
                                               Terms[1].Multiply->hasOneUse() &&
                                               !Terms[0].Multiply->hasOneUse())
                            ? 1
                            : 0;
  const auto [Multiply, IsNegated] = Terms[Side];
  if (!Multiply)
    return nullptr;
  Value *Left = Multiply->getOperand(0);
  Value *Other = Sum.getOperand(1 - Side);
  const bool Subtracts = Side == 0 && Sum.getOpcode() == Instruction::FSub;
  return B.CreateIntrinsic(Fused, Sum.getType(),
                           {IsNegated ? B.CreateFNeg(Left) : Left,
                            Multiply->getOperand(1),
                            Subtracts ? B.CreateFNeg(Other) : Other});
}

/// LLVM folds an approximate operation on constants exactly, but leaves the
/// GPU's own instructions alone.
Value *approximate(IRBuilder<> &B, Instruction &I) {
  const bool Flushes =
      I.getFunction()->getDenormalMode(APFloat::IEEEsingle()).inputsAreZero();
  const auto Emit = [&](Intrinsic::ID Flushing, Intrinsic::ID Keeping,
                        ArrayRef<Value *> Operands) {
    return B.CreateIntrinsic(Flushes ? Flushing : Keeping, Operands);
  };
  Value *X = nullptr;
  Value *Y = nullptr;
  if (match(&I, m_Sqrt(m_Value(X))))
    return Emit(Intrinsic::nvvm_sqrt_approx_ftz_f,
                Intrinsic::nvvm_sqrt_approx_f, X);
  if (!match(&I, m_FDiv(m_Value(X), m_Value(Y))))
    return nullptr;
  if (Value *Square = nullptr; match(Y, m_Sqrt(m_Value(Square))) &&
                               cast<Instruction>(Y)->hasApproxFunc())
    return B.CreateFMul(X, Emit(Intrinsic::nvvm_rsqrt_approx_ftz_f,
                                Intrinsic::nvvm_rsqrt_approx_f, Square));
  if (const APFloat *Divisor = nullptr;
      match(Y, m_APFloat(Divisor)) && Divisor->isNormal())
    return B.CreateFMul(X, B.CreateFDiv(ConstantFP::get(I.getType(), 1), Y));
  if (Flushes)
    return B.CreateFMul(X,
                        B.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, Y));
  return B.CreateIntrinsic(Intrinsic::nvvm_div_approx_f, {X, Y});
}

template <typename Rewriter> void rewriteBackwards(Function &F, Rewriter How) {
  const SmallVector<Instruction *> All = instructionsOf<Instruction>(F);
  for (Instruction *I : reverse(All)) {
    if (!isa<FPMathOperator>(I))
      continue;
    IRBuilder<> B(I);
    if (I->hasAllowContract())
      B.setFastMathFlags(I->getFastMathFlags());
    if (Value *Instead = How(B, *I))
      replaceAndErase(I, Instead);
  }
}

} // namespace

void fuseMultiplyAdds(Module &M) {
  for (Function &F : M)
    rewriteBackwards(F, [](IRBuilder<> &B, Instruction &I) -> Value * {
      if (!match(&I, m_Intrinsic<Intrinsic::fmuladd>()))
        return nullptr;
      return B.CreateFMA(I.getOperand(0), I.getOperand(1), I.getOperand(2));
    });
}

void fixRounding(Function &F) {
  if (F.isDeclaration())
    return;
  rewriteBackwards(F, [](IRBuilder<> &B, Instruction &I) {
    return I.getType()->isFloatTy() && I.hasApproxFunc() ? approximate(B, I)
                                                         : nullptr;
  });
  const LoopInfo Loops{DominatorTree(F)};
  rewriteBackwards(F, [&](IRBuilder<> &B, Instruction &I) {
    return fuse(B, I, Loops, Intrinsic::fma);
  });
  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I)) {
      FastMathFlags Promises;
      Promises.setNoNaNs(I.hasNoNaNs());
      Promises.setNoInfs(I.hasNoInfs());
      // The GPU has only an approximate `tanh`.
      Promises.setApproxFunc(I.hasApproxFunc() &&
                             match(&I, m_Intrinsic<Intrinsic::tanh>()));
      I.copyFastMathFlags(Promises);
    }
}

} // namespace gangway::nvptx

void gangway::fixRoundingEarly(Function &F) {
  nvptx::rewriteBackwards(F, [](IRBuilder<> &B, Instruction &I) -> Value * {
    Value *X = nullptr;
    const APFloat *Divisor = nullptr;
    if (!match(&I, m_FDiv(m_Value(X), m_APFloat(Divisor))) ||
        !I.hasAllowReciprocal() || !Divisor->isNormal())
      return nullptr;
    return B.CreateFMul(
        X, B.CreateFDiv(ConstantFP::get(I.getType(), 1), I.getOperand(1)));
  });
  // The emulated device need not fuse these, and a GPU always does.
  const LoopInfo Loops{DominatorTree(F)};
  nvptx::rewriteBackwards(F, [&](IRBuilder<> &B, Instruction &I) {
    return nvptx::fuse(B, I, Loops, Intrinsic::fmuladd);
  });
  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I)) {
      I.setHasAllowContract(false);
      I.setHasAllowReassoc(false);
      I.setHasAllowReciprocal(false);
      I.setHasNoSignedZeros(false);
    }
}
