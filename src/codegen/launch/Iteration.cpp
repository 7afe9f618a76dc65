#include "codegen/launch/Iteration.h"

#include "abi/Sequences.h"
#include "codegen/kernel/Finish.h"
#include "codegen/kernel/Scratch.h"
#include "codegen/nvptx/Iterations.h"
#include "prepare/InlineCallees.h"
#include "region/DeviceLibrary.h"
#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

/// A longer body gains little from its neighbours, and is dear to compile.
constexpr unsigned MostInstructions = 1200;

unsigned allowedKinds(const Region &R) {
  if (!R.allows("specialization") || (R.Opts->Targets & abi::TargetGpu) == 0)
    return 0;
  return (R.allows("shared-launches") ? abi::SharesLaunch : 0) |
         (R.allows("fusion") ? abi::JoinsIterations : 0) |
         (R.allows("halo-fusion") ? abi::RecomputesHalo : 0);
}

/// How these are approximated depends on what the optimiser finds around them.
bool isApproximate(const Instruction &I, const Options &Opts) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return I.getType()->isFloatTy() &&
         (I.getOpcode() == Instruction::FDiv ||
          (Call && Call->getCalledOperand()->getName().contains("sqrt"))) &&
         (Opts.FastMath || I.hasApproxFunc());
}

bool isPlain(const Instruction &I, const Options &Opts) {
  if (I.isAtomic() || I.isVolatile() || isa<UnreachableInst>(I) ||
      I.getType()->isX86_FP80Ty() || isApproximate(I, Opts))
    return false;
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return Local->isStaticAlloca();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call))
    return true;
  // The names with underscores are complex products, which a schedule changes.
  const StringRef Name = Call->getCalledOperand()->getName();
  return isMathFunction(Name) && !Name.starts_with("__");
}

void callCopyOf(Function &F, IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  fixRoundingEarly(*Copy);
  inlineOwnCall(*B.CreateCall(Copy, Arguments));
  Copy->eraseFromParent();
}

} // namespace

bool mayFuseAtRunTime(const Launch &L) {
  const LaunchRequest &Request = L.Request;
  Function &Code = *Request.Code.F;
  if (allowedKinds(Request.R) == 0 || !Code.getReturnType()->isEmptyTy() ||
      Request.Overlap.Effects.IsContained ==
          ConstantInt::getFalse(Code.getContext()))
    return false;
  const auto IsShortAndPlain = [&](Function &F, const CallBase *Except) {
    return F.getInstructionCount() <= MostInstructions &&
           all_of(instructions(F), [&](const Instruction &I) {
             return &I == Except || (isPlain(I, *Request.R.Opts) &&
                                     !(Except && I.mayWriteToMemory()));
           });
  };
  const SmallVector<CallBase *> Calls = Request.Bands.callsIn(Code);
  if (Calls.empty())
    return Request.Optimistic && !L.G.ManyGangs && L.G.MaxLanes == 1 &&
           IsShortAndPlain(Code, nullptr);
  const Band &Nest = *Request.Bands.of(Calls[0]);
  // A program may count on one lane to keep the order, whatever it has
  // promised.
  return L.S.isFlat() && L.G.MaxLanes > 1 && L.S.Style != Walk::Tile &&
         Nest.Depth <= IterationDepth && Nest.Carried.Fields.empty() &&
         Nest.Arrays.empty() && !isInCycle(*Calls[0]->getParent()) &&
         IsShortAndPlain(Code, Calls[0]) &&
         IsShortAndPlain(*Nest.Body, nullptr);
}

Function *createIteration(const Launch &L) {
  Function &Code = *L.Request.Code.F;
  IRBuilder<> B(Code.getContext());
  auto *Counts = ArrayType::get(B.getInt64Ty(), IterationDepth);
  SmallVector<Type *> Parameters(L.Gpu->getFunctionType()->params());
  Parameters.append(IterationDepth, B.getInt64Ty());
  Function &F =
      *createWorkingCopy(Code, FunctionType::get(Counts, Parameters, false));
  F.setName(L.Name + "_iteration");
  F.setLinkage(Function::ExternalLinkage);
  F.addFnAttr(IterationAttribute, L.Name);
  F.addFnAttr(FusionKindsAttribute, utostr(allowedKinds(L.Request.R)));

  // The band's call may stand under a condition.
  const bool HasBand = !L.Request.Bands.callsIn(Code).empty();
  const auto Each = [&](uint64_t Count) {
    const SmallVector<uint64_t> All(IterationDepth, Count);
    return ConstantDataArray::get(B.getContext(), All);
  };
  B.SetInsertPoint(&F.getEntryBlock());
  Value *Given = B.CreateAlloca(Counts);
  B.CreateStore(Each(HasBand ? 0 : 1), Given);
  LoadInst *Result = B.CreateLoad(Counts, Given);
  B.CreateRet(Result);
  B.SetInsertPoint(Result);
  const SmallVector<Value *> All(make_pointer_range(F.args()));
  callCopyOf(Code, B,
             ArrayRef(All).slice(FirstInputParameter, Code.arg_size()));

  for (CallBase *Call : L.Request.Bands.callsIn(F)) {
    const Band &Nest = *L.Request.Bands.of(Call);
    B.SetInsertPoint(Call);
    SmallVector<Value *> Arguments(Call->args());
    Value *Own = Each(1);
    for (const unsigned Loop : seq(Nest.Depth)) {
      Own = B.CreateInsertValue(Own, Arguments[Loop], Loop);
      Arguments[Loop] = All[L.Gpu->arg_size() + Loop];
    }
    B.CreateStore(Own, Given);
    callCopyOf(*Nest.Body, B, Arguments);
    replaceAndErase(Call, Arguments[Nest.Depth]);
  }
  stripDebugInfo(F);
  widenSubscripts(F);
  return &F;
}

} // namespace gangway
