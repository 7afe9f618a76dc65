#include "codegen/emulated/Emulate.h"

#include "analysis/Accesses.h"
#include "codegen/gpu/MatrixUnits.h"
#include "codegen/gpu/PointIndices.h"
#include "codegen/gpu/Steering.h"
#include "codegen/kernel/RoutineNames.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/MovableLocals.h"
#include "prepare/Cleanup.h"
#include "prepare/InlineCallees.h"
#include "prepare/Reachable.h"
#include "region/IRUtils.h"

#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gangway {
namespace {

void checkAccesses(Function &F, Descriptors &Constants) {
  const Region None;
  const Accesses Memory(None, F, false);
  for (const Access &A : Memory.all()) {
    if (!A.Bytes || isa<AllocaInst, GlobalVariable>(A.Base))
      continue;
    IRBuilder<> B(A.At);
    const DebugLoc &Line = A.At->getDebugLoc();
    const StringRef Function =
        Line ? Line->getScope()->getSubprogram()->getName() : "";
    emitCall(B, "__gw_emulated_check", B.getVoidTy(),
             {A.Pointer, B.CreateZExtOrTrunc(A.Bytes, B.getInt64Ty()),
              B.getInt32(A.Writes ? 1 : 0),
              Constants.site(locationOf(*A.At), Function,
                             abi::Construct::Parallel)});
  }
}

void fetchSharedMemory(Function &F) {
  for (GlobalVariable *Shared : findReachable(&F).Variables) {
    if (Shared->getSection() != SharedSection)
      continue;
    convertUsersOfConstantsToInstructions(Shared, &F);
    IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *Own =
        emitCall(B, "__gw_emulated_shared", B.getPtrTy(),
                 {Shared, B.getInt64(F.getDataLayout().getTypeAllocSize(
                              Shared->getValueType()))});
    Shared->replaceUsesWithIf(Own, [&](const Use &U) {
      const auto *I = dyn_cast<Instruction>(U.getUser());
      return I && I != Own && I->getFunction() == &F;
    });
  }
}

void callTheRuntime(Function &F) {
  static const StringMap<StringRef> Heap = {
      {"malloc", "__gw_emulated_malloc"}, {"_Znwm", "__gw_emulated_malloc"},
      {"_Znam", "__gw_emulated_malloc"},  {"free", "__gw_emulated_free"},
      {"_ZdlPv", "__gw_emulated_free"},   {"_ZdaPv", "__gw_emulated_free"},
      {"_ZdlPvm", "__gw_emulated_free"},  {"_ZdaPvm", "__gw_emulated_free"}};
  for (CallBase *Call : instructionsOf<CallBase>(F)) {
    IRBuilder<> B(Call);
    StringRef Instead = Heap.lookup(Call->getCalledOperand()->getName());
    if (asCallTo(Call, GlobalPlaceholder))
      Instead = "__gw_emulated_global";
    if (asCallTo(Call, "calloc")) {
      Value *Bytes =
          B.CreateMul(Call->getArgOperand(0), Call->getArgOperand(1));
      Value *Address = emitCall(B, Heap.lookup("malloc"), B.getPtrTy(), Bytes);
      B.CreateMemSet(Address, B.getInt8(0), Bytes, MaybeAlign());
      replaceAndErase(Call, Address);
    } else if (!Instead.empty()) {
      replaceAndErase(
          Call, emitCall(B, Instead, Call->getType(), Call->getArgOperand(0)));
    }
  }
}

/// Counts no more than a GPU's frame must hold: a return address, a saved
/// register, and the locals that stay in memory. Tail calls take no frame.
void countRecursiveFrames(Function &F) {
  constexpr int64_t LeastFrameBytes = 16;
  if (!isRecursive(F))
    return;
  removeTailRecursion(F);
  if (!isRecursive(F))
    return;
  int64_t Bytes = LeastFrameBytes;
  for (const AllocaInst *Local : instructionsOf<AllocaInst>(F))
    if (Local->getAllocatedType()->isAggregateType())
      Bytes += int64_t(*Local->getAllocationSize(F.getDataLayout()));
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  emitCall(B, "__gw_emulated_stack", B.getVoidTy(), B.getInt64(Bytes));
  for (ReturnInst *Return : instructionsOf<ReturnInst>(F)) {
    B.SetInsertPoint(Return);
    emitCall(B, "__gw_emulated_stack", B.getVoidTy(), B.getInt64(-Bytes));
  }
}

/// A kernel has been cleaned already, but a routine is as the front end left
/// it.
void limitOptimization(Function &F) {
  if (!F.hasFnAttribute(KernelAttribute)) {
    F.addFnAttr(Attribute::OptimizeForSize);
    return;
  }
  for (const Attribute::AttrKind Other :
       {Attribute::OptimizeForSize, Attribute::MinSize,
        Attribute::AlwaysInline})
    F.removeFnAttr(Other);
  F.addFnAttr(Attribute::OptimizeNone);
  F.addFnAttr(Attribute::NoInline);
}

} // namespace

void emulateDeviceCode(DeviceCode &Code, Descriptors &Constants) {
  erase_if(Code.Functions, [](Function *F) {
    if (!isIteration(*F))
      return false;
    F->eraseFromParent();
    return true;
  });
  for (Function *F : Code.Functions) {
    foldDeviceQueries(*F, true);
    lowerPinnedValues(*F, false);
    leaveLocalsAtHome(*F);
    lowerTileProducts(*F, false);
    removeChaining(*F);
    countRecursiveFrames(*F);
    fetchSharedMemory(*F);
    callTheRuntime(*F);
    checkAccesses(*F, Constants);
    // Checks take most of its time, so compile time matters more.
    limitOptimization(*F);
    // No vectorisers: with AVX-512, LLVM's SLP takes minutes on a large tile.
    F->addFnAttr(Attribute::NoImplicitFloat);
    for (BasicBlock &Block : *F)
      Block.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    // Another lane runs at each barrier, and writes through its own pointers.
    for (Argument &Parameter : F->args())
      Parameter.removeAttr(Attribute::NoAlias);
    if (F->hasFnAttribute(KernelAttribute))
      F->setLinkage(Function::InternalLinkage);
  }
  for (Function *F : concat<Function *const>(Code.Functions, Code.Imports))
    F->setName(F->getName() + EmulatedSuffix);
  // Only their addresses are left, as keys.
  for (GlobalVariable &Shared : Code.Functions.front()->getParent()->globals())
    if (Shared.getSection() == SharedSection) {
      Shared.setSection("");
      Shared.setInitializer(Constant::getNullValue(Shared.getValueType()));
    }
}

} // namespace gangway
