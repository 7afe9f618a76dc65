#include "codegen/kernel/SharedMemory.h"

#include "abi/Primitives.h"
#include "codegen/kernel/Finish.h"
#include "codegen/kernel/PlaceStorage.h"
#include "codegen/kernel/PooledLocals.h"
#include "codegen/nvptx/DeviceImage.h"
#include "plan/Plan.h"
#include "prepare/Reachable.h"
#include "region/IRUtils.h"

#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr uint64_t Alignment = 16;
/// For all the routines that a kernel calls. With this much, an H100's
/// multiprocessor still holds 16 gangs.
constexpr uint64_t RoutinesBytes = uint64_t{12} * 1024;
/// Holds a call's block until `passSharedMemory`.
constexpr StringLiteral BlockBundle = "gangway.shared";

SmallVector<GlobalVariable *> sharedVariablesOf(Function &F) {
  SmallVector<GlobalVariable *> All(findReachable(&F).Variables.getArrayRef());
  erase_if(All, [](const GlobalVariable *Variable) {
    return Variable->getSection() != SharedSection;
  });
  return All;
}

uint64_t bytesOf(const GlobalVariable *Shared) {
  return alignTo(
      Shared->getDataLayout().getTypeAllocSize(Shared->getValueType()),
      Alignment);
}

uint64_t sharedBytesOf(Function &F) {
  uint64_t Total = 0;
  for (const GlobalVariable *Shared : sharedVariablesOf(F))
    Total += bytesOf(Shared);
  return Total;
}

SmallVector<CallBase *> teamCallsIn(Function &F) {
  SmallVector<CallBase *> Calls = instructionsOf<CallBase>(F);
  erase_if(Calls, [](CallBase *Call) { return levelsOfCall(*Call) == 0; });
  return Calls;
}

uint64_t budgetOf(Function &F) {
  return abi::MaxSharedBytes - (teamCallsIn(F).empty() ? 0 : RoutinesBytes);
}

void moveTo(GlobalVariable &Shared, Value *Home) {
  convertUsersOfConstantsToInstructions(&Shared);
  Shared.removeDeadConstantUsers();
  Shared.replaceAllUsesWith(Home);
  Shared.eraseFromParent();
}

/// Workers may be in different vector routines at once, so each has a slice.
void lendToRoutines(Function &F, Value *Block, Value *Bytes, unsigned Workers) {
  for (CallBase *Call : teamCallsIn(F)) {
    IRBuilder<> B(Call);
    std::vector<Value *> Slice{Block, Bytes};
    if (levelsOfCall(*Call) == VectorLevel && Workers > 1) {
      Slice[1] =
          B.CreateAnd(B.CreateUDiv(Bytes, B.getInt64(Workers)), -Alignment);
      Slice[0] = B.CreateInBoundsPtrAdd(
          Block, B.CreateMul(rankIn(B, Team::Block, Team::Worker), Slice[1]));
    }
    replaceAndErase(
        Call, CallBase::Create(Call, OperandBundleDef(BlockBundle.str(), Slice),
                               Call->getIterator()));
  }
}

} // namespace

uint64_t sharedBytesLeft(Function &F) {
  const uint64_t Budget = budgetOf(F);
  return Budget - std::min(Budget, sharedBytesOf(F));
}

void fitSharedMemory(Function &Kernel, Scratch &Lent, unsigned MaxWorkers) {
  IRBuilder<> B(Kernel.getContext());
  uint64_t Left = budgetOf(Kernel);
  SmallVector<GlobalVariable *> All = sharedVariablesOf(Kernel);
  // The entry block uses the arrays that `placeStorage` has found room for.
  std::ranges::partition(All, [](const GlobalVariable *Shared) {
    return any_of(Shared->users(), [](const User *U) {
      const auto *I = dyn_cast<Instruction>(U);
      return I && I->getParent()->isEntryBlock();
    });
  });
  for (GlobalVariable *Shared : All)
    if (const uint64_t Bytes = bytesOf(Shared); Bytes <= Left)
      Left -= Bytes;
    else
      moveTo(*Shared, Lent.reserve(B.getInt64(Bytes), Team::Block).Own);
  if (!teamCallsIn(Kernel).empty())
    lendToRoutines(
        Kernel, createShared(*Kernel.getParent(), B.getInt8Ty(), RoutinesBytes),
        B.getInt64(RoutinesBytes), MaxWorkers);
}

Function &borrowSharedMemory(Function &Routine, Team Callers) {
  Function &F =
      changeType(Routine, withSharedParameters(Routine.getFunctionType()));
  const uint64_t FrameBytes = sharedBytesOf(F);
  if (FrameBytes == 0 && teamCallsIn(F).empty())
    return F;
  Value *Block = F.getArg(F.arg_size() - 2);
  Value *Bytes = F.getArg(F.arg_size() - 1);
  const unsigned Workers = Callers == Team::Block ? RoutineWorkers : 1;
  isolateEntry(F);
  IRBuilder<> B(F.getContext());
  // The calls before and after this one lay out the same bytes differently.
  for (ReturnInst *Return : instructionsOf<ReturnInst>(F)) {
    B.SetInsertPoint(Return);
    emitBarrier(B, Callers);
  }
  B.SetInsertPoint(F.getEntryBlock().getSingleSuccessor()->begin());
  if (Callers == Team::Block)
    emitBarrier(B, Callers);
  if (FrameBytes != 0) {
    // Every block has room for the address of a frame in the pool.
    Value *Fits =
        B.CreateICmpUGE(Bytes, B.getInt64(FrameBytes + (Workers * Alignment)));
    Value *Frame = emitIfElse(
        B, Fits, [&] { return Block; },
        [&] {
          Value *Pooled = emitPooled(B, {B.getInt64(FrameBytes), Callers,
                                         Callers, "a routine's arrays", Block});
          emitBarrier(B, Callers);
          return Pooled;
        });
    uint64_t Offset = 0;
    for (GlobalVariable *Shared : sharedVariablesOf(F)) {
      Value *Home = B.CreateInBoundsPtrAdd(Frame, B.getInt64(Offset));
      Offset += bytesOf(Shared);
      moveTo(*Shared, Home);
    }
    Value *Taken = B.CreateSelect(Fits, B.getInt64(FrameBytes), B.getInt64(0));
    Block = B.CreateInBoundsPtrAdd(Block, Taken);
    Bytes = B.CreateSub(Bytes, Taken);
  }
  lendToRoutines(F, Block, Bytes, Workers);
  return F;
}

FunctionType *withSharedParameters(FunctionType *Source) {
  IRBuilder<> B(Source->getContext());
  SmallVector<Type *> Types(Source->params());
  Types.append({B.getPtrTy(), B.getInt64Ty()});
  return FunctionType::get(Source->getReturnType(), Types, Source->isVarArg());
}

void passSharedMemory(CallBase &Call, Function &Callee) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Arguments(Call.args());
  if (const auto Block = Call.getOperandBundle(BlockBundle))
    append_range(Arguments, Block->Inputs);
  else
    Arguments.append({Constant::getNullValue(B.getPtrTy()), B.getInt64(0)});
  CallInst *New = B.CreateCall(withSharedParameters(Call.getFunctionType()),
                               &Callee, Arguments);
  New->setAttributes(Call.getAttributes());
  replaceAndErase(&Call, New);
}

} // namespace gangway
