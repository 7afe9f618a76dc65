#include "codegen/gpu/NarrowLongDouble.h"

#include "region/DeviceLibrary.h"
#include "region/IRUtils.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gangway {
namespace {

bool isLong(const Value *V) { return V->getType()->isX86_FP80Ty(); }

Type *narrowed(Type *T) {
  if (auto *Parts = dyn_cast<StructType>(T))
    return StructType::get(T->getContext(),
                           map_to_vector(Parts->elements(), narrowed));
  return T->isX86_FP80Ty() ? Type::getDoubleTy(T->getContext()) : T;
}

Value *narrow(IRBuilder<> &B, Value *V) {
  using namespace PatternMatch;
  if (!isLong(V))
    return V;
  Value *Source = nullptr;
  return B.CreateFPCast(match(V, m_FPExt(m_Value(Source))) ? Source : V,
                        B.getDoubleTy());
}

Value *widen(IRBuilder<> &B, Value *V, Type *To) {
  if (!To->isStructTy())
    return V->getType() == To ? V : B.CreateFPExt(V, To);
  Value *Whole = PoisonValue::get(To);
  for (const auto [N, Part] : enumerate(To->subtypes()))
    Whole = B.CreateInsertValue(Whole,
                                widen(B, B.CreateExtractValue(V, N), Part), N);
  return Whole;
}

/// The library's function for `double`, or nothing.
StringRef twinOf(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return {};
  StringRef Name = Callee->getName();
  if (Name == "__mulxc3")
    return "__muldc3";
  if (Name == "__divxc3")
    return "__divdc3";
  return Name.consume_back("l") && isPureMathFunction(Name) ? Name : "";
}

bool computes(const Instruction &I) {
  if (!isLong(&I) && none_of(I.operand_values(), isLong))
    return false;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return isa<IntrinsicInst>(Call) ? Call->doesNotAccessMemory()
                                    : !twinOf(*Call).empty();
  if (isa<FPExtInst, FPTruncInst>(I))
    return !I.getType()->isDoubleTy() &&
           !I.getOperand(0)->getType()->isDoubleTy();
  return isa<UnaryOperator, BinaryOperator, FCmpInst, SIToFPInst, UIToFPInst,
             FPToSIInst, FPToUIInst>(I);
}

Value *computeInDouble(IRBuilder<> &B, Instruction &I) {
  Type *Result = narrowed(I.getType());
  const auto Narrow = [&](Value *V) { return narrow(B, V); };
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    const SmallVector<Value *> Arguments = map_to_vector(Call->args(), Narrow);
    if (isa<IntrinsicInst>(Call))
      return B.CreateIntrinsic(Result, Call->getIntrinsicID(), Arguments, Call);
    return emitCall(B, twinOf(*Call), Result, Arguments);
  }
  Instruction *Copy = I.clone();
  for (Use &Operand : Copy->operands())
    Operand.set(Narrow(Operand));
  Copy->mutateType(Result);
  return B.Insert(Copy);
}

} // namespace

void narrowLongDouble(Function &F, Diagnostics &Diags) {
  bool Warned = false;
  for (Instruction *I : instructionsOf<Instruction>(F)) {
    if (!computes(*I))
      continue;
    if (const Location Where = locationOf(*I); Where.Line != 0 && !Warned) {
      Diags.warning(Where, "a GPU computes 80-bit numbers, such as 'long "
                           "double', with the precision and range of 64 bits");
      Warned = true;
    }
    IRBuilder<> B(I);
    replaceAndErase(I, widen(B, computeInDouble(B, *I), I->getType()));
  }
}

} // namespace gangway
