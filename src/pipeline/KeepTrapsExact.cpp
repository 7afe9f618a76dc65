#include "pipeline/KeepTrapsExact.h"

#include "region/IRUtils.h"

#include "llvm/IR/FPEnv.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace gangway {
namespace {

/// The host's part of `kernels` has been simplified already, which turns
/// `if (n > 0) mean = sum / n` into a select. Puts such arithmetic back under
/// its condition.
void restoreGuard(SelectInst &Select) {
  for (const unsigned Arm : {1, 2}) {
    SmallSetVector<Instruction *, 8> Guarded;
    const auto Add = [&](Value *V) {
      auto *I = dyn_cast<Instruction>(V);
      if (I && isArithmetic(*I) && I->getParent() == Select.getParent() &&
          all_of(I->uses(), [&](const Use &U) {
            return &U == &Select.getOperandUse(Arm) ||
                   Guarded.contains(cast<Instruction>(U.getUser()));
          }))
        Guarded.insert(I);
    };
    Add(Select.getOperand(Arm));
    for (size_t Next = 0; Next < Guarded.size(); ++Next)
      for_each(Guarded[Next]->operands(), Add);
    if (none_of(Guarded, [](const Instruction *I) {
          return getConstrainedIntrinsicID(*I) != Intrinsic::not_intrinsic;
        }))
      continue;
    IRBuilder<> B(&Select);
    Value *Taken = Select.getCondition();
    const auto Compute = [&]() -> Value * {
      for (Instruction *I : reverse(Guarded))
        I->moveBefore(B.GetInsertPoint());
      return Guarded.front();
    };
    Value *Result =
        emitIfElse(B, Arm == 1 ? Taken : B.CreateNot(Taken), Compute,
                   [&] { return PoisonValue::get(Select.getType()); });
    Select.setOperand(Arm, Result);
  }
}

void constrain(Instruction &I) {
  const Intrinsic::ID Constrained = getConstrainedIntrinsicID(I);
  auto *Call = dyn_cast<CallBase>(&I);
  if (Constrained == Intrinsic::not_intrinsic) {
    if (Call)
      Call->addFnAttr(Attribute::StrictFP);
    return;
  }
  IRBuilder<> B(&I);
  B.setIsFPConstrained(true);
  B.setDefaultConstrainedExcept(fp::ebMayTrap);
  B.setDefaultConstrainedRounding(RoundingMode::NearestTiesToEven);
  if (isa<FPMathOperator>(I))
    B.setFastMathFlags(I.getFastMathFlags());
  if (const auto *Test = dyn_cast<FCmpInst>(&I)) {
    if (!is_contained({CmpInst::FCMP_FALSE, CmpInst::FCMP_TRUE},
                      Test->getPredicate()))
      replaceAndErase(&I, B.CreateFCmp(Test->getPredicate(), I.getOperand(0),
                                       I.getOperand(1)));
    return;
  }
  const SmallVector<Value *> Arguments(Call ? Call->args() : I.operands());
  // A conversion is overloaded on both of its types, and `ldexp` on its power.
  SmallVector<Type *> Types{I.getType()};
  if (Arguments.front()->getType() != I.getType())
    Types.push_back(Arguments.front()->getType());
  else if (Constrained == Intrinsic::experimental_constrained_ldexp)
    Types.push_back(Arguments.back()->getType());
  else if (Constrained == Intrinsic::experimental_constrained_powi &&
           !Arguments.back()->getType()->isIntegerTy(32))
    return;
  replaceAndErase(
      &I, B.CreateConstrainedFPCall(Intrinsic::getOrInsertDeclaration(
                                        I.getModule(), Constrained, Types),
                                    Arguments));
}

} // namespace

void keepTrapsExact(Module &M, function_ref<void()> Compile) {
  SmallVector<WeakVH> Written;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::StrictFP))
      Written.emplace_back(&F);
  Compile();
  for (const WeakVH &Left : Written) {
    auto *F = cast_or_null<Function>(Left);
    if (!F)
      continue;
    const SmallVector<SelectInst *> Selects = instructionsOf<SelectInst>(*F);
    for (SelectInst *Select : reverse(Selects))
      if (!Select->getCondition()->getType()->isVectorTy())
        restoreGuard(*Select);
    F->addFnAttr(Attribute::StrictFP);
    for (Instruction *I : instructionsOf<Instruction>(*F))
      constrain(*I);
  }
}

} // namespace gangway
