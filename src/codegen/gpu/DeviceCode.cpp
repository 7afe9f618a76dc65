#include "codegen/gpu/DeviceCode.h"

#include "codegen/gpu/CopyCallees.h"
#include "codegen/gpu/MatrixUnits.h"
#include "codegen/gpu/PointIndices.h"
#include "codegen/kernel/PlaceStorage.h"
#include "codegen/kernel/PooledLocals.h"
#include "codegen/kernel/SharedMemory.h"
#include "codegen/nvptx/DeviceImage.h"
#include "openacc.h"
#include "prepare/InlineCallees.h"
#include "prepare/Reachable.h"
#include "region/IRUtils.h"
#include "region/Names.h"

#include "region/Failures.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

void placeStorageOfCallees(ArrayRef<Function *> Callees) {
  SmallVector<Function *> Leading(Callees);
  erase_if(Leading, [](Function *F) { return !reachesRecursion(*F); });
  const Reachable Near = findReachable(Leading);
  for (Function *F : Callees)
    placeStorageOfCallee(*F, Near.Functions.contains(F));
}

std::string slotNameOf(const GlobalVariable &Global, StringRef ModuleId) {
  std::string Name = "gangway_slot_" + Global.getName().str();
  std::ranges::replace_if(Name, [](char C) { return !isAlnum(C); }, '_');
  return Global.hasLocalLinkage() ? Name + "_" + ModuleId.str() : Name;
}

void reachThroughSlot(GlobalVariable &Global, Function &F) {
  convertUsersOfConstantsToInstructions(&Global, &F);
  for (Use *U : to_vector(make_pointer_range(Global.uses()))) {
    auto *I = dyn_cast<Instruction>(U->getUser());
    if (!I || I->getFunction() != &F)
      continue;
    const auto *Phi = dyn_cast<PHINode>(I);
    IRBuilder<> B(Phi ? Phi->getIncomingBlock(*U)->getTerminator() : I);
    Value *Address = emitPlaceholder(B, GlobalPlaceholder, B.getPtrTy(),
                                     &Global, MemoryEffects::none());
    U->set(Address);
    emitIf(B, B.CreateIsNull(Address), [&] {
      const Location Where = locationOf(*I);
      const std::string Name = sourceNameOf(Global);
      emitFailure(B, Where.File + ":" + Twine(Where.Line) +
                         ": a routine uses '" + Name +
                         "', which is not present on the device; add 'acc "
                         "declare create(" +
                         Name + ")' and 'acc update device(" + Name + ")'");
    });
  }
}

} // namespace

DeviceCode closeDeviceCode(ArrayRef<Function *> Roots, StringRef ModuleId,
                           Diagnostics &Diags) {
  DeviceCode Code;
  Code.Functions = Roots.vec();
  copyCallees(Code, Diags);
  placeStorageOfCallees(ArrayRef(Code.Functions).drop_front(Roots.size()));
  for (Function *F : Code.Functions)
    if (isFortran(*F->getParent()))
      poolFortranAllocations(*F);
  for (Function *F : Code.Functions)
    for (GlobalVariable *Global : findReachable(F).Variables)
      if (isMutableGlobal(Global) && Global->getSection() != SharedSection &&
          !Global->isThreadLocal())
        Code.Slots.insert({Global, slotNameOf(*Global, ModuleId)});
  for (Function *F : Code.Functions)
    for (const auto &[Global, Slot] : Code.Slots)
      reachThroughSlot(*Global, *F);
  return Code;
}

void foldDeviceQueries(Function &F, bool Emulated) {
  for (CallBase *Call : callsTo(F, "acc_on_device")) {
    IRBuilder<> B(Call);
    Value *Asked = Call->getArgOperand(0);
    Value *Answer = B.getFalse();
    for (const acc_device_t Kind :
         {acc_device_not_host, acc_device_nvidia,
          Emulated ? acc_device_emulated : acc_device_nvidia})
      Answer = B.CreateOr(
          Answer,
          B.CreateICmpEQ(Asked, ConstantInt::get(Asked->getType(), Kind)));
    replaceAndErase(Call, B.CreateZExt(Answer, Call->getType()));
  }
}

std::unique_ptr<Module> extractDeviceModule(const DeviceCode &Code) {
  const Reachable Needed = findReachable(Code.Functions);
  ValueToValueMapTy Map;
  std::unique_ptr<Module> Device =
      CloneModule(*Code.Functions.front()->getParent(), Map,
                  [&](const GlobalValue *Global) {
                    const auto *Data = dyn_cast<GlobalVariable>(Global);
                    return Data ? is_contained(Needed.Variables, Data) &&
                                      (!isMutableGlobal(Data) ||
                                       Data->getSection() == SharedSection)
                                : is_contained(Code.Functions, Global);
                  });
  Device->setModuleInlineAsm("");
  for (GlobalVariable &Data : Device->globals())
    if (Data.hasInitializer())
      Data.setLinkage(GlobalValue::InternalLinkage);

  auto *Pointer = PointerType::get(Device->getContext(), 0);
  // In constant memory, a slot takes no register between its uses.
  DenseMap<Value *, Value *> Slots;
  for (const auto &[Global, Name] : Code.Slots) {
    auto *Slot = new GlobalVariable(
        *Device, Pointer, false, GlobalValue::WeakAnyLinkage,
        Constant::getNullValue(Pointer), Name, nullptr,
        GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_CONST);
    Slot->setExternallyInitialized(true);
    Slots[Map[Global]] = Slot;
  }
  for (Function &F : *Device) {
    foldDeviceQueries(F, false);
    lowerPinnedValues(F, true);
    lowerTileProducts(F, true);
    for (CallBase *Call : callsTo(F, GlobalPlaceholder)) {
      IRBuilder<> B(Call);
      LoadInst *Address =
          B.CreateLoad(B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL),
                       Slots[Call->getArgOperand(0)]);
      Address->setMetadata(LLVMContext::MD_invariant_load,
                           MDNode::get(B.getContext(), {}));
      replaceAndErase(Call, B.CreateAddrSpaceCast(Address, Pointer));
    }
  }
  for (GlobalValue *Global :
       to_vector(make_pointer_range(Device->global_values()))) {
    Global->removeDeadConstantUsers();
    if (Global->isDeclaration() && Global->use_empty())
      Global->eraseFromParent();
  }
  return Device;
}

} // namespace gangway
