#include "link/ImageObject.h"

#include "abi/Abi.h"
#include "abi/Image.h"
#include "abi/Release.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// Ahead of users' constructors, which may launch kernels.
constexpr int Priority = 101;

GlobalVariable *define(Module &M, Constant *Value, StringRef Name) {
  return new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                            GlobalValue::InternalLinkage, Value, Name);
}

GlobalVariable *defineRecord(Module &M, StringRef Image) {
  IRBuilder<> B(M.getContext());
  GlobalVariable *Bytes = define(
      M, ConstantDataArray::getString(M.getContext(), Image, /*AddNull=*/false),
      "gangway.joint.image");
  Bytes->setSection(abi::ImageSection);
  Bytes->setAlignment(Align(abi::ImageAlignment));
  Constant *Id =
      B.CreateGlobalString("joint" + utohexstr(xxh3_64bits(Image)), "", 0, &M);
  // The globals and the targets are in the records of the covered modules.
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  return define(
      M,
      ConstantStruct::getAnon({B.getInt32(abi::ThisRelease), B.getInt32(0),
                               Null, Id, Bytes, B.getInt32(0), Null, Null}),
      "gangway.joint.module");
}

Function *defineCaller(Module &M, StringRef Callee, Constant *Record) {
  IRBuilder<> B(M.getContext());
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "gangway.joint." + Callee, M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  B.CreateCall(M.getOrInsertFunction(Callee, B.getVoidTy(), B.getPtrTy()),
               Record);
  B.CreateRetVoid();
  return F;
}

std::unique_ptr<TargetMachine> createHostMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  const Triple Host(sys::getProcessTriple());
  std::string Problem;
  const Target *Found = TargetRegistry::lookupTarget(Host, Problem);
  assert(Found && "the host was registered above");
  TargetOptions Settings;
  Settings.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(Host, "", "", Settings, Reloc::PIC_));
}

} // namespace

Error writeImageObject(StringRef Image, StringRef Path) {
  const std::unique_ptr<TargetMachine> Host = createHostMachine();
  LLVMContext Context;
  Module M("joint", Context);
  M.setTargetTriple(Host->getTargetTriple());
  M.setDataLayout(Host->createDataLayout());
  GlobalVariable *Record = defineRecord(M, Image);
  appendToGlobalCtors(M, defineCaller(M, "__gw_register", Record), Priority);
  appendToGlobalDtors(M, defineCaller(M, "__gw_unregister", Record), Priority);

  SmallString<0> Object;
  raw_svector_ostream Buffer(Object);
  legacy::PassManager Passes;
  Host->addPassesToEmitFile(Passes, Buffer, nullptr,
                            CodeGenFileType::ObjectFile);
  Passes.run(M);
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Object;
    return Error::success();
  });
}

} // namespace gangway
