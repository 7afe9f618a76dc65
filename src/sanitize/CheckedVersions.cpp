#include "sanitize/CheckedVersions.h"

#include "analysis/Advice.h"
#include "codegen/kernel/Finish.h"
#include "codegen/kernel/RoutineNames.h"
#include "prepare/Cleanup.h"
#include "prepare/InlineCallees.h"
#include "prepare/Prepare.h"
#include "prepare/Reachable.h"
#include "prepare/StripMarkers.h"
#include "region/IRUtils.h"
#include "region/Names.h"
#include "sanitize/Findings.h"
#include "sanitize/InstrumentDevice.h"

#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

/// Warns of what is certain, and leaves the rest for a run to report.
void deliver(ArrayRef<StaticFinding> Findings, Function &Code, Sites &Places,
             Diagnostics &Diags) {
  for (const StaticFinding &It : Findings) {
    if (It.How != StaticFinding::Level::Warning) {
      Diags.warning(It.Where, It.Message);
      Diags.note(
          It.NoteWhere,
          respellAdvice(It.Note,
                        dialectAt(It.NoteWhere).value_or(Dialect::OpenAcc)));
    }
    if (It.How == StaticFinding::Level::Certain)
      continue;
    IRBuilder<> B(Code.getEntryBlock().getTerminator());
    Value *Applies = B.getTrue();
    if (It.Loop) {
      B.SetInsertPoint(It.Loop->L->getLoopPreheader()->getTerminator());
      Applies = B.CreateICmpSGT(It.Loop->Count,
                                ConstantInt::get(It.Loop->Count->getType(), 1));
    }
    const bool IsError = It.How == StaticFinding::Level::Error;
    emitCall(
        B, "__gw_check_finding", B.getVoidTy(),
        {B.CreateZExt(Applies, B.getInt32Ty()), Places.text(It.Rule),
         Places.create({It.Where, It.Message, IsError ? abi::IsError : 0U}),
         Places.create({It.NoteWhere, It.Note})});
  }
}

/// What the gangs of a construct do besides sharing one loop.
uint32_t describeGangs(Facts &F, const Plan &P) {
  uint32_t Flags = F.Memory.hasUnknown(true) ? abi::WritesAnywhere : 0;
  if (!F.R.is(DirectiveKind::Parallel))
    return Flags;
  if (F.R.Construct.D->has(ClauseKind::FirstPrivate))
    Flags |= abi::HasGangState | abi::HasRedundantEffects;
  SmallVector<const Loop *> GangLoops;
  for (const LoopNode &Node : F.Tree.Nodes)
    if (isGangLoop(F, P, Node)) {
      Flags |= Node.Parent || !GangLoops.empty() ? abi::HasPhases : 0;
      GangLoops.push_back(Node.L);
    }
  const auto IsRedundant = [&](const Instruction *I) {
    return none_of(GangLoops, [&](const Loop *L) { return L->contains(I); });
  };
  for (const Access &A : F.Memory.all()) {
    const Input *In = F.R.inputOf(A.Base);
    if (!IsRedundant(A.At) || all_of(A.Objects, isLocal))
      continue;
    Flags |= abi::HasPhases | (A.Writes ? abi::HasRedundantEffects : 0);
    if (isa<StoreInst>(A.At) && !A.At->isAtomic() && !GangLoops.empty() &&
        (!In || In->Map != Mapping::Result))
      Flags |= abi::HasRedundantStores;
  }
  if (any_of(F.Memory.opaqueCalls(), IsRedundant))
    Flags |= abi::HasPhases | abi::HasRedundantEffects;
  if (!callsTo(F.Code, placeholder::OverGangs).empty())
    Flags |= abi::HasRedundantEffects;
  return Flags;
}

/// Gangs run in turn, so each adds its part to a running total.
void totalOverGangs(Function &Code, Value *Gang) {
  for (CallBase *Call : callsTo(Code, placeholder::OverGangs)) {
    IRBuilder<> B(Call);
    Type *T = Call->getType();
    Value *Part = Call->getArgOperand(1);
    auto *Running = new GlobalVariable(*Code.getParent(), T, false,
                                       GlobalValue::PrivateLinkage,
                                       Constant::getNullValue(T));
    Value *Total = B.CreateSelect(
        B.CreateIsNull(Gang), Part,
        Reducer::of(*Call).combine(B, B.CreateLoad(T, Running), Part));
    B.CreateStore(Total, Running);
    replaceAndErase(Call, Total);
  }
}

/// Makes it `void (i64 gang, inputs...)`.
Function *takeInputs(Function &Code, const Region &R, ArrayRef<unsigned> Used) {
  IRBuilder<> B(Code.getContext());
  SmallVector<Type *> Types{B.getInt64Ty()};
  for (const unsigned Number : Used)
    Types.push_back(R.Inputs[Number].Host->getType());
  Function *New =
      createWorkingCopy(Code, FunctionType::get(B.getVoidTy(), Types, false));
  New->front().eraseFromParent();
  New->splice(New->begin(), &Code);
  Code.eraseFromParent();
  for (CallBase *Call : callsTo(*New, placeholder::Input))
    replaceAndErase(Call,
                    New->getArg(1 + (find(Used, constantArgument(*Call, 0)) -
                                     Used.begin())));
  New->addFnAttr(Attribute::NoInline);
  return New;
}

bool isAddress(const Input &In) {
  return In.Host->getType()->isPointerTy() && !In.Returned;
}

using ItemsByInput = DenseMap<unsigned, std::string>;

/// How a clause at the construct names each input that it reads.
ItemsByInput findClauseItems(Facts &F) {
  MapVector<unsigned, SmallVector<const Access *>> Reads;
  for (const Access &A : F.Memory.all())
    if (const std::optional<unsigned> Number = inputNumber(A.Base);
        Number && A.Reads)
      Reads[*Number].push_back(&A);
  ItemsByInput Items;
  for (const auto &[Number, All] : Reads)
    if (F.R.Inputs[Number].Struct < 0)
      Items[Number] = clauseItemOf(F, All);
  return Items;
}

Value *emitInputRecords(IRBuilderBase &B, const Region &R,
                        ArrayRef<unsigned> Addresses, ArrayRef<Extent> Extents,
                        ArrayRef<BoundInput> Bound, const ItemsByInput &Items,
                        Sites &Places) {
  const HostRecord All(B, Addresses.size() * sizeof(abi::CheckInput));
  for (const auto [Slot, Number] : enumerate(Addresses)) {
    const Input &In = R.Inputs[Number];
    uint32_t Flags = Extents[Number].Written ? abi::MayBeWritten : 0;
    if (In.Map == Mapping::Target && !In.Covered && !Places.isFortran())
      Flags |= abi::HasInferredBounds;
    const auto Set = [&, At = Slot * sizeof(abi::CheckInput)](
                         size_t Field, Value *V) { All.set(B, At + Field, V); };
    Set(offsetof(abi::CheckInput, Variable),
        Places.create({In.Where, In.Name, Flags, In.ElementBytes, -1,
                       Items.lookup(Number)}));
    Set(offsetof(abi::CheckInput, Host), In.Host);
    Set(offsetof(abi::CheckInput, Device), Bound[Number].Passed);
    Set(offsetof(abi::CheckInput, ExtentBegin),
        Bound[Number].Begin ? Bound[Number].Begin : B.getInt64(0));
  }
  return All.at(B, 0);
}

/// Whether `default(present)` covers what the host reads for the construct, as
/// it does an array, and Fortran's scalar pointers and allocatables.
bool mustBePresent(const Region &R, const Instruction &Read) {
  Value *Address = addressOfHostRead(cast<CallBase>(Read));
  return R.Construct.D->has(ClauseKind::DefaultPresent) &&
         any_of(R.Inputs, [&](const Input &Whole) {
           return Whole.Map == Mapping::Object && !Whole.IsScalar &&
                  !Whole.Constant && Whole.Struct < 0 &&
                  Whole.Host->stripPointerCasts() ==
                      Address->stripPointerCasts();
         });
}

/// The host reads some values for the construct: a firstprivate scalar from its
/// own memory, and what `hoistInvariantLoads` chose as a kernel would.
void checkHostReads(IRBuilderBase &B, const Region &R, ArrayRef<unsigned> Used,
                    bool Hoisted, Sites &Places) {
  for (const unsigned Number : Used) {
    const Input &In = R.Inputs[Number];
    auto *Read = dyn_cast<Instruction>(In.Host);
    if (Hoisted ? !asCallTo(In.Host, placeholder::HostRead)
                : !isa<LoadInst>(In.Host) || !In.IsScalar ||
                      In.Map != Mapping::None)
      continue;
    Type *T = Read->getType();
    emitCall(
        B, Hoisted ? "__gw_check_hoisted" : "__gw_check_host", B.getVoidTy(),
        {Read->getOperand(0),
         Places.create({In.Where, In.Name,
                        flagsOfType(T) | (Hoisted && mustBePresent(R, *Read)
                                              ? abi::MustBePresent
                                              : 0U),
                        Read->getDataLayout().getTypeStoreSize(T)})});
  }
}

void useDeviceGlobals(Function &Code, Sites &Places) {
  for (GlobalVariable *Global : findReachable(&Code).Variables) {
    if (!isMutableGlobal(Global) || Global->hasPrivateLinkage() ||
        Global->isThreadLocal())
      continue;
    convertUsersOfConstantsToInstructions(Global, &Code,
                                          /*RemoveDeadConstants=*/false);
    for (Use *U : to_vector(make_pointer_range(Global->uses()))) {
      auto *I = dyn_cast<Instruction>(U->getUser());
      if (!I || I->getFunction() != &Code)
        continue;
      const auto *Phi = dyn_cast<PHINode>(I);
      IRBuilder<> B(Phi ? Phi->getIncomingBlock(*U)->getTerminator() : I);
      U->set(emitCall(B, "__gw_check_global", B.getPtrTy(),
                      {Global, Places.create({usersLocationOf(*I),
                                              sourceNameOf(*Global)})}));
    }
  }
}

void useCheckersLibrary(CallBase &Call, StringRef Name) {
  IRBuilder<> B(&Call);
  const auto Instead = [&](StringRef Hook, Value *Argument) {
    return emitCall(B, Hook, Call.getType(), Argument);
  };
  if (is_contained({"malloc", "_Znwm", "_Znam"}, Name)) {
    replaceAndErase(&Call, Instead("__gw_check_malloc", Call.getArgOperand(0)));
  } else if (Name == "calloc") {
    // The checker's blocks start as zeros.
    replaceAndErase(&Call, Instead("__gw_check_malloc",
                                   B.CreateMul(Call.getArgOperand(0),
                                               Call.getArgOperand(1))));
  } else if (Name == "free" || Name.starts_with("_ZdlPv") ||
             Name.starts_with("_ZdaPv")) {
    replaceAndErase(&Call,
                    Instead("__gw_check_release", Call.getArgOperand(0)));
  } else if (Name == "acc_on_device") {
    replaceAndErase(&Call,
                    Instead("__gw_check_on_device", Call.getArgOperand(0)));
  } else if (is_contained({"printf", "puts", "putchar"}, Name) &&
             Call.use_empty()) {
    // When comparing, the device prints it.
    Value *Mode = emitCall(B, "__gw_check_mode", B.getInt32Ty(), {});
    emitIf(B, B.CreateICmpEQ(Mode, B.getInt32(uint32_t(abi::CheckMode::Check))),
           [&] { B.Insert(Call.clone()); });
    Call.eraseFromParent();
  }
}

std::string checkedNameOf(const Function &Routine) {
  return gpuNameOf(Routine) + abi::CheckedSuffix;
}

/// Its hooks have effects, whatever the user's function promised.
void forgetPromises(Function &F) {
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::WillReturn);
  F.removeFnAttr(marker::RoutineAttribute);
  for (Argument &Parameter : F.args())
    for (const Attribute::AttrKind Kind :
         {Attribute::NoAlias, Attribute::Captures, Attribute::Dereferenceable,
          Attribute::DereferenceableOrNull})
      Parameter.removeAttr(Kind);
}

} // namespace

Function *CheckedVersions::versionOf(Function &Callee) {
  if (Function *Known = Callees.lookup(&Callee))
    return Known;
  if (!hasDeviceBody(Callee)) {
    Function *Import = Function::Create(
        Callee.getFunctionType(), Function::ExternalWeakLinkage,
        checkedNameOf(Callee), Callee.getParent());
    Import->setAttributes(Callee.getAttributes());
    forgetPromises(*Import);
    return Callees[&Callee] = Import;
  }
  ValueToValueMapTy Map;
  Function *Copy = Callees[&Callee] = CloneFunction(&Callee, Map);
  Copy->setLinkage(Function::InternalLinkage);
  Copy->setComdat(nullptr);
  Copy->removeFnAttr(Attribute::OptimizeNone);
  forgetPromises(*Copy);
  simplifyForDevice(*Copy);
  stripMarkers(*Copy);
  promoteLocals(*Copy);
  const Region None;
  Facts F(None, *Copy, false);
  instrumentDevice(F, Plan(), {}, Places);
  close(*Copy, {});
  return Copy;
}

void CheckedVersions::close(Function &Code, const Location &Where) {
  expandReductions(Code);
  useDeviceGlobals(Code, Places);
  for (CallBase *Call : instructionsOf<CallBase>(Code)) {
    auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
    if (!Callee)
      continue;
    if (!hasDeviceBody(*Callee) && !routineLevels(*Callee)) {
      useCheckersLibrary(*Call, Callee->getName());
      continue;
    }
    Function *Checked = versionOf(*Callee);
    Call->setCalledOperand(Checked);
    Call->removeFnAttr(Attribute::Memory);
    for (const Use &Argument : Call->args())
      Call->removeParamAttr(Argument.getOperandNo(), Attribute::Captures);
    IRBuilder<> B(Call);
    if (Checked->isDeclaration())
      emitCall(B, "__gw_check_routine", B.getVoidTy(),
               {Checked, Places.create(
                             {usersLocationOf(*Call), sourceNameOf(*Callee)})});
  }
  if (!Code.getSubprogram())
    adoptSourceLines(Code, Where);
}

void CheckedVersions::exportRoutine(Region &R, Function &Routine,
                                    Function &Prepared) {
  Function &Code = *makeVersion(R, Prepared, VersionKind::Careful).Code;
  for (auto [Own, Users] : zip(Code.args(), Routine.args()))
    if (Users.hasName())
      Own.setName(Users.getName() + ".");
  Facts F(R, Code, false);
  findDependences(F);
  const Plan P = planRegion(F);
  deliver(findStatically(F, P, {}), Code, Places, Diags);
  instrumentDevice(F, P, {}, Places);
  close(Code, R.Where);
  forgetPromises(Code);
  Code.setName(checkedNameOf(Routine));
  Code.setLinkage(Routine.getLinkage());
  Code.setVisibility(Routine.getVisibility());
  Code.setDSOLocal(Routine.isDSOLocal());
}

void CheckedVersions::emitConstruct(IRBuilderBase &B, Region &R,
                                    Function &Prepared, Value *Handle,
                                    std::vector<BoundInput> Bound,
                                    function_ref<void()> EmitKernels) {
  Function *Code = makeVersion(R, Prepared, VersionKind::Careful).Code;
  // Optimistic, so that gangs share the loops that they usually do.
  Facts F(R, *Code, true);
  findDependences(F);
  const Plan P = planRegion(F);
  const std::vector<Extent> Extents = inferExtents(F, B);
  Value *Gangs =
      R.is(DirectiveKind::Parallel) ? P.Kernels[0].ExactGangs : nullptr;
  Constant *Site = Places.create({R.Where, "", describeGangs(F, P)});
  const ItemsByInput Items = findClauseItems(F);

  SmallVector<unsigned> Used;
  SmallVector<unsigned> Addresses;
  SmallVector<int> Slots(R.Inputs.size(), -1);
  for (const CallBase *Call : callsTo(*Code, placeholder::Input))
    if (const unsigned N = constantArgument(*Call, 0); !is_contained(Used, N)) {
      Used.push_back(N);
      if (isAddress(R.Inputs[N])) {
        Slots[N] = int(Addresses.size());
        Addresses.push_back(N);
      }
    }

  Value *Mode = emitCall(B, "__gw_check_mode", B.getInt32Ty(), {});
  const auto IsNot = [&](abi::CheckMode Other) {
    return B.CreateICmpNE(Mode, B.getInt32(uint32_t(Other)));
  };
  emitIf(B, IsNot(abi::CheckMode::Off), [&] {
    bindInputs(B, R, *Code, Extents, B.getTrue(), Handle, Bound, Constants,
               nullptr);
    deliver(findStatically(F, P, Extents), *Code, Places, Diags);
    instrumentDevice(F, P, Slots, Places);
    Code = takeInputs(*Code, R, Used);
    totalOverGangs(*Code, Code->getArg(0));
    close(*Code, R.Where);

    checkHostReads(B, R, Used, false, Places);
    Value *Count = emitCall(
        B, "__gw_check_enter", B.getInt64Ty(),
        {Handle, Site,
         emitInputRecords(B, R, Addresses, Extents, Bound, Items, Places),
         B.getInt32(Addresses.size()), Gangs ? Gangs : B.getInt64(0)});
    checkHostReads(B, R, Used, true, Places);
    emitFor(B, B.getInt64(0), Count, B.getInt64(1), [&](Value *Gang) {
      emitCall(B, "__gw_check_gang", B.getVoidTy(), Gang);
      SmallVector<Value *> Arguments{Gang};
      for (const unsigned Number : Used)
        Arguments.push_back(Bound[Number].Passed);
      B.CreateCall(Code, Arguments);
    });
    emitCall(B, "__gw_check_leave", B.getVoidTy(), {});
  });
  emitIf(B, IsNot(abi::CheckMode::Check), [&] {
    EmitKernels();
    emitCall(B, "__gw_check_compare", B.getVoidTy(), Handle);
  });
}

} // namespace gangway
