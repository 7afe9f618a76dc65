#include "sanitize/InstrumentHost.h"

#include "region/Diagnostics.h"
#include "region/IRUtils.h"
#include "region/MarkerCalls.h"
#include "region/Markers.h"
#include "region/Names.h"
#include "sanitize/LibraryCalls.h"
#include "sanitize/Sites.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;

namespace gangway {
namespace {

constexpr StringLiteral AccessHook = "__gw_check_host";
constexpr StringLiteral RangeHook = "__gw_check_host_range";
constexpr StringLiteral ScopeHook = "__gw_check_end_scope";

/// Only an object whose address gets out can be mapped.
class Escapes {
public:
  bool mayBeMapped(Value *Pointer) {
    const Value *Object = getUnderlyingObject(Pointer, 0);
    if (const auto *Global = dyn_cast<GlobalVariable>(Object))
      return !Global->isConstant();
    if (!isa<AllocaInst>(Object))
      return Pointer->getType()->getPointerAddressSpace() == 0;
    const auto [Known, IsNew] = Captured.try_emplace(Object);
    if (IsNew)
      Known->second = PointerMayBeCaptured(Object, true, UINT32_MAX);
    return Known->second;
  }

private:
  DenseMap<const Value *, bool> Captured;
};

class HostInstrumenter {
public:
  explicit HostInstrumenter(Module &M) : M(M), Places(M) {}

  void instrument(Instruction &I) {
    if (auto *Local = dyn_cast<AllocaInst>(&I))
      endScope(*Local);
    else if (auto *Call = dyn_cast<CallBase>(&I))
      checkCall(*Call);
    else if (isa<LoadInst, StoreInst>(I))
      checkAccess(I, getLoadStorePointerOperand(&I), getLoadStoreType(&I));
    else
      checkAccess(I, I.getOperand(0), I.getOperand(1)->getType());
  }

private:
  Constant *siteOf(const Instruction &I, Value *Pointer, uint32_t Flags,
                   uint64_t Bytes = 0) {
    const Location Where = locationOf(I);
    const auto *Global =
        Pointer ? dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer, 0))
                : nullptr;
    const std::string Name = Global ? sourceNameOf(*Global) : "";
    Flags |= isSystemFile(Where.File) ? abi::InLibrary : 0;
    Constant *&Site = Made[{Where.File, Where.Line, Name, Flags, Bytes}];
    if (!Site)
      Site = Places.create({Where, Name, Flags, Bytes});
    return Site;
  }

  /// The hook only looks at the bytes, so the optimiser may work around it.
  static void emitLook(IRBuilderBase &B, StringRef Hook,
                       ArrayRef<Value *> Arguments) {
    Function &F =
        *emitCall(B, Hook, B.getVoidTy(), Arguments)->getCalledFunction();
    F.setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref) |
                       MemoryEffects::inaccessibleMemOnly());
    F.addParamAttr(
        0, Attribute::getWithCaptureInfo(F.getContext(), CaptureInfo::none()));
  }

  void checkAccess(Instruction &I, Value *Pointer, Type *T) {
    if (!Objects.mayBeMapped(Pointer))
      return;
    IRBuilder<> B(&I);
    const uint64_t Bytes = M.getDataLayout().getTypeStoreSize(T);
    if (!isa<StoreInst>(I))
      emitLook(B, AccessHook, {Pointer, siteOf(I, Pointer, 0, Bytes)});
    if (!isa<LoadInst>(I))
      emitLook(B, AccessHook,
               {Pointer, siteOf(I, Pointer, abi::Writes, Bytes)});
  }

  void checkEffect(CallBase &Call, const ArgumentEffect &Effect) {
    IRBuilder<> B(&Call);
    Value *Pointer = Call.getArgOperand(Effect.Pointer);
    const bool Frees = Effect.What == ArgumentEffect::Kind::Free;
    uint32_t Flags =
        Effect.What == ArgumentEffect::Kind::Write ? abi::Writes : 0;
    if (Effect.IsDescriptor) {
      emitCall(B, Frees ? "__gw_check_free_array" : "__gw_check_host_array",
               B.getVoidTy(), {Pointer, siteOf(Call, nullptr, Flags)});
      return;
    }
    if (!Objects.mayBeMapped(Pointer))
      return;
    Value *Bytes = B.getInt64(Effect.Bytes);
    for (const int Factor : {Effect.Count, Effect.Size})
      if (Factor != ArgumentEffect::None)
        Bytes =
            B.CreateMul(Bytes, B.CreateZExtOrTrunc(Call.getArgOperand(Factor),
                                                   B.getInt64Ty()));
    // Clang marks the copy of a struct only when it optimises.
    constexpr uint64_t LargestStruct = 256;
    if (const auto *Fixed = dyn_cast<ConstantInt>(Bytes);
        Fixed && isa<MemTransferInst>(Call) &&
        Fixed->getZExtValue() <= LargestStruct)
      Flags |= abi::MayHavePadding;
    Value *Arguments[] = {Pointer, Bytes, siteOf(Call, Pointer, Flags)};
    if (Frees)
      emitCall(B, "__gw_check_free", B.getVoidTy(), Arguments);
    else
      emitLook(B, RangeHook, Arguments);
  }

  static bool hidesItsPlace(const Function &Callee) {
    if (const DISubprogram *Source = Callee.getSubprogram();
        Source && !Callee.isDeclaration())
      return isSystemFile(Source->getFilename());
    const StringRef Name = Callee.getName();
    return Name.contains("acc_") || Name.starts_with_insensitive("mpi_");
  }

  void checkCall(CallBase &Call) {
    for (const ArgumentEffect &Effect : effectsOf(Call))
      checkEffect(Call, Effect);
    const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
    if (!Callee || !hidesItsPlace(*Callee) ||
        isSystemFile(locationOf(Call).File))
      return;
    IRBuilder<> B(&Call);
    auto *Caller = M.getOrInsertGlobal("__gw_check_caller", B.getPtrTy());
    Caller->setThreadLocal(true);
    B.CreateStore(siteOf(Call, nullptr, 0), B.CreateThreadLocalAddress(Caller),
                  /*isVolatile=*/true);
  }

  void endScope(AllocaInst &Local) {
    Function &F = *Local.getFunction();
    // What the program leaves mapped at its end is a smaller fault.
    if (is_contained({"main", "_QQmain"}, F.getName()) ||
        !Objects.mayBeMapped(&Local))
      return;
    SmallVector<Instruction *> Ends;
    for (User *U : Local.users())
      if (auto *End = dyn_cast<IntrinsicInst>(U);
          End && End->getIntrinsicID() == Intrinsic::lifetime_end)
        Ends.push_back(End);
    if (Ends.empty() && Local.getParent()->isEntryBlock())
      for (BasicBlock &Block : F)
        if (isa<ReturnInst>(Block.getTerminator()) &&
            !Block.getTerminatingMustTailCall())
          Ends.push_back(Block.getTerminator());
    for (Instruction *End : Ends) {
      IRBuilder<> B(End);
      Value *Bytes =
          B.CreateMul(B.CreateZExtOrTrunc(Local.getArraySize(), B.getInt64Ty()),
                      B.getInt64(M.getDataLayout().getTypeAllocSize(
                          Local.getAllocatedType())));
      emitLook(B, ScopeHook, {&Local, Bytes, siteOf(*End, nullptr, 0)});
    }
  }

  Module &M;
  Sites Places;
  Escapes Objects;
  std::map<std::tuple<std::string, unsigned, std::string, uint32_t, uint64_t>,
           Constant *>
      Made;
};

std::vector<Location> locateDirectives(Module &M) {
  std::vector<Location> Found;
  DirectiveTable Table;
  for (Function &F : M)
    for (const Marker &Each : Table.markersIn(F))
      Found.push_back(Each.D->Where);
  return Found;
}

void startChecker(Module &M, ArrayRef<Location> Directives) {
  // Before the file registers with the runtime.
  constexpr int Priority = 99;
  IRBuilder<> B(M.getContext());
  Function *Start =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "gangway.check", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Start));
  emitCall(B, "__gw_check_start", B.getVoidTy(), {});
  Sites Places(M);
  for (const Location &Where : Directives)
    if (const std::optional<Dialect> Kind = dialectAt(Where))
      emitCall(B, "__gw_check_dialect", B.getVoidTy(),
               {Places.text(Where.File), B.getInt32(Where.Line),
                B.getInt32(static_cast<uint32_t>(*Kind))});
  B.CreateRetVoid();
  appendToGlobalCtors(M, Start, Priority);
}

} // namespace

void instrumentHost(Module &M, function_ref<void()> CompileDirectives) {
  std::vector<WeakVH> Users;
  for (Function &F : M)
    if (!F.hasFnAttribute(marker::BodyAttribute) &&
        !F.hasFnAttribute(Attribute::Naked) &&
        !F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation))
      for (Instruction &I : instructions(F))
        if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, CallBase,
                AllocaInst>(I))
          Users.emplace_back(&I);
  const std::vector<Location> Directives = locateDirectives(M);
  CompileDirectives();
  HostInstrumenter Pass(M);
  for (const WeakVH &I : Users)
    if (I)
      Pass.instrument(*cast<Instruction>(I));
  startChecker(M, Directives);
}

bool pruneHostChecks(Function &F) {
  Escapes Objects;
  bool Changed = false;
  for (CallInst *Call : instructionsOf<CallInst>(F))
    if (is_contained<StringRef>({AccessHook, RangeHook, ScopeHook},
                                Call->getCalledOperand()->getName()) &&
        !Objects.mayBeMapped(Call->getArgOperand(0))) {
      Call->eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace gangway
