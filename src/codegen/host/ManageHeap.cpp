#include "codegen/host/ManageHeap.h"

#include "region/IRUtils.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// A file's copy of a member of `std::string` may replace the C++ library's,
/// and so would be called by the runtime while it opens the device.
bool isInLibraryString(const Use &U) {
  const auto *User = dyn_cast<Instruction>(U.getUser());
  return User && User->getFunction()->getName().starts_with(
                     "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE");
}

bool freesMemory(StringRef Name) {
  return Name == "free" || Name.starts_with("_Zd");
}

uint64_t bytesOfGlobal(const GlobalVariable &Global) {
  return Global.getDataLayout().getTypeAllocSize(Global.getValueType());
}

/// A function that passes each array and its size to the runtime's `Callee`.
Function *emitCallsFor(ArrayRef<GlobalVariable *> Arrays, StringRef Callee) {
  Module &M = *Arrays.front()->getParent();
  IRBuilder<> B(M.getContext());
  Function *Caller = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      Callee + ".all", &M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  for (GlobalVariable *Array : Arrays)
    emitCall(B, Callee, B.getVoidTy(),
             {Array, B.getInt64(bytesOfGlobal(*Array))});
  B.CreateRetVoid();
  return Caller;
}

void pinStaticArrays(Module &M) {
  SmallVector<GlobalVariable *> Arrays;
  for (GlobalVariable &Global : M.globals())
    if (!Global.isDeclarationForLinker() && !Global.isConstant() &&
        !Global.isThreadLocal() && !Global.hasSection() &&
        !Global.hasAppendingLinkage() &&
        bytesOfGlobal(Global) >= abi::LeastPinnedBytes)
      Arrays.push_back(&Global);
  if (Arrays.empty())
    return;
  appendToGlobalCtors(M, emitCallsFor(Arrays, "__gw_pin_static"),
                      abi::HeapPriority);
  appendToGlobalDtors(M, emitCallsFor(Arrays, "__gw_unpin_static"),
                      abi::HeapPriority);
}

} // namespace

void manageHeap(Module &M, abi::HeapKind Kind) {
  const bool IsManaged = Kind == abi::HeapKind::Managed;
  const StringRef Prefix = IsManaged ? abi::ManagedPrefix : abi::PinnedPrefix;
  if (!IsManaged)
    pinStaticArrays(M);
  // Flang's library allocates for the file, and must be told to as well.
  const bool UsesFortranLibrary = any_of(M, [](const Function &F) {
    return F.getName().starts_with("_FortranA");
  });
  if (UsesFortranLibrary)
    appendToGlobalCtors(
        M,
        cast<Function>(M.getOrInsertFunction(IsManaged ? abi::ManageFortran
                                                       : abi::PinFortran,
                                             Type::getVoidTy(M.getContext()))
                           .getCallee()),
        abi::HeapPriority);

  for (const StringRef Name : abi::HeapFunctions) {
    Function *Plain = M.getFunction(Name);
    if (!Plain || !Plain->isDeclaration())
      continue;
    Value *Ours =
        M.getOrInsertFunction((Prefix + Name).str(), Plain->getFunctionType())
            .getCallee();
    Plain->replaceUsesWithIf(Ours, [&](const Use &U) {
      return freesMemory(Name) || !isInLibraryString(U);
    });
  }
}

} // namespace gangway
