#include "prepare/ObjectLifetimes.h"

#include "prepare/InlineCallees.h"
#include "region/IRUtils.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gangway {

/// `void (ptr function, i64 bytes, i64 step, ptr arrays...)`: calls the
/// function on the arrays' elements.
constexpr StringLiteral EachObject = "gw.each_object";
constexpr unsigned FirstArrayArgument = 3;

void markLifetimes(IRBuilderBase &B, const ObjectCode &Objects, Value *Copy,
                   Value *Bytes, ArrayRef<Instruction *> Ends,
                   Value *Original) {
  const auto Mark = [&](IRBuilderBase &At, Value *Callee, Value *From) {
    SmallVector<Value *> Arguments{Callee, Bytes, Objects.ObjectBytes, Copy};
    if (From)
      Arguments.push_back(From);
    if (Callee)
      emitPlaceholder(At, EachObject, At.getVoidTy(), Arguments,
                      MemoryEffects::unknown());
  };
  Mark(B, Objects.Constructor, Original);
  for (Instruction *End : Ends) {
    IRBuilder<> At(End);
    Mark(At, Objects.Destructor, nullptr);
  }
}

void unmarkLifetimes(Value *Copy) {
  for (User *U : make_early_inc_range(Copy->users()))
    if (CallBase *Mark = asCallTo(U, EachObject))
      Mark->eraseFromParent();
}

void expandLifetimes(Function &Code) {
  const SmallVector<CallBase *> Marks = callsTo(Code, EachObject);
  for (CallBase *Mark : Marks) {
    IRBuilder<> B(Mark);
    const auto CallAt = [&](Value *Offset) {
      B.CreateCall(cast<Function>(Mark->getArgOperand(0)),
                   map_to_vector(drop_begin(Mark->args(), FirstArrayArgument),
                                 [&](Value *Array) {
                                   return B.CreatePtrAdd(Array, Offset);
                                 }));
    };
    Value *Bytes = Mark->getArgOperand(1);
    Value *Step = Mark->getArgOperand(2);
    if (Bytes == Step)
      CallAt(B.getInt64(0));
    else
      emitFor(B, B.getInt64(0), Bytes, Step, CallAt);
    Mark->eraseFromParent();
  }
  if (!Marks.empty())
    inlineCallees(Code);
}

} // namespace gangway
