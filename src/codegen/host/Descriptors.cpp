#include "codegen/host/Descriptors.h"

#include "abi/Image.h"
#include "abi/Release.h"
#include "codegen/host/PackRecords.h"
#include "prepare/Reachable.h"
#include "region/IRUtils.h"
#include "region/Markers.h"
#include "region/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gangway {

static std::string identify(const Module &M) {
  std::string Key = M.getSourceFileName() + utohexstr(StructuralHash(M, true));
  for (const GlobalValue &Global : M.global_values())
    Key += Global.getName();
  return utohexstr(xxh3_64bits(Key), true, 2 * sizeof(uint64_t));
}

Descriptors::Descriptors(Module &M) : M(M), Id(identify(M)) {
  Type *Word = Type::getInt32Ty(M.getContext());
  Type *Pointer = PointerType::get(M.getContext(), 0);
  Type *Layout = StructType::get(Word, Word, Pointer, Pointer, Pointer, Word,
                                 Pointer, Pointer);
  assert(M.getDataLayout().getTypeAllocSize(Layout) == sizeof(abi::Module));
  Self = new GlobalVariable(M, Layout, true, GlobalValue::InternalLinkage,
                            Constant::getNullValue(Layout), "gangway.module");
}

Constant *Descriptors::number(uint32_t N) {
  return ConstantInt::get(Type::getInt32Ty(M.getContext()), N);
}

GlobalVariable *Descriptors::define(Constant *Value) {
  GlobalVariable *&Global = Defined[Value];
  if (!Global)
    Global = new GlobalVariable(M, Value->getType(), true,
                                GlobalValue::PrivateLinkage, Value, "gangway");
  return Global;
}

Constant *Descriptors::string(StringRef Text) {
  return define(ConstantDataArray::getString(M.getContext(), Text));
}

Constant *Descriptors::siteValue(const Location &Where, StringRef Function,
                                 abi::Construct Kind) {
  return ConstantStruct::getAnon({string(Where.File), string(Function),
                                  number(Where.Line), number(uint32_t(Kind))});
}

Constant *Descriptors::site(const Location &Where, StringRef Function,
                            abi::Construct Kind) {
  return define(siteValue(Where, Function, Kind));
}

Constant *Descriptors::kernel(const KernelEntries &Entries,
                              const Location &Where, StringRef Function,
                              abi::Construct Kind) {
  Constant *Value = ConstantStruct::getAnon(
      {Self, string(Entries.Name), siteValue(Where, Function, Kind),
       Entries.Cpu, Entries.Emulated, number(Entries.ArgumentBytes),
       number(Entries.Flags), string(Entries.Notes)});
  assert(M.getDataLayout().getTypeAllocSize(Value->getType()) ==
         sizeof(abi::Kernel));
  return define(Value);
}

static void keepInSection(GlobalVariable &Global, StringRef Section,
                          Align Alignment) {
  Global.setSection(Section);
  Global.setAlignment(Alignment);
  // A sanitizer's padding would come between the objects' parts of the section.
  GlobalValue::SanitizerMetadata Unpadded;
  Unpadded.NoAddress = true;
  Global.setSanitizerMetadata(Unpadded);
  appendToUsed(*Global.getParent(), &Global);
}

Constant *Descriptors::embed(StringRef Image) {
  if (Image.empty())
    return Constant::getNullValue(Self->getType());
  GlobalVariable *Bytes =
      define(ConstantDataArray::getString(M.getContext(), Image, false));
  keepInSection(*Bytes, abi::ImageSection, Align(abi::ImageAlignment));
  return Bytes;
}

Function *Descriptors::callWithModule(StringRef Callee) {
  IRBuilder<> B(M.getContext());
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "gangway" + Callee, M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  emitCall(B, Callee, B.getVoidTy(), Self);
  B.CreateRetVoid();
  return F;
}

void Descriptors::registerModule(
    StringRef Image, uint32_t Targets, StringRef ReportText,
    const MapVector<GlobalVariable *, std::string> &Slots) {
  Constant *Null = Constant::getNullValue(Self->getType());
  SmallVector<Constant *> Globals;
  for (GlobalVariable *Global : to_vector(make_pointer_range(M.globals()))) {
    const bool Declared = Global->hasAttribute(marker::DeclareAttribute) &&
                          !Global->isDeclaration();
    if (!Declared && !Slots.contains(Global))
      continue;
    const bool CopiesIn =
        Declared &&
        Global->getAttribute(marker::DeclareAttribute).getValueAsString() ==
            "copyin";
    const bool Linked =
        Declared &&
        Global->getAttribute(marker::DeclareAttribute).getValueAsString() ==
            "link";
    Type *T = Global->getValueType();
    Globals.push_back(ConstantStruct::getAnon(
        {string(sourceNameOf(*Global)), Global,
         ConstantInt::get(Type::getInt64Ty(M.getContext()),
                          T->isSized() ? M.getDataLayout().getTypeAllocSize(T)
                                       : 0),
         Slots.contains(Global) ? string(Slots.lookup(Global)) : Null,
         number(Declared && !Linked ? 1 : 0),
         number(
             uint32_t(CopiesIn ? abi::Action::CopyIn : abi::Action::Create))}));
  }
  Self->setInitializer(ConstantStruct::getAnon(
      {number(abi::ThisRelease), number(Globals.size()),
       Globals.empty() ? Null : define(ConstantStruct::getAnon(Globals)),
       string(Id), embed(Image), number(Targets), string(M.getSourceFileName()),
       string(ReportText)}));
  // The linker's wrapper reads this.
  auto *Mark = new GlobalVariable(M, Type::getInt32Ty(M.getContext()), true,
                                  GlobalValue::PrivateLinkage,
                                  number(abi::ThisRelease), "gangway.release");
  keepInSection(*Mark, abi::ReleaseSection, Align(sizeof abi::ThisRelease));
  appendToUsed(M,
               define(cast<Constant>(
                   M.getOrInsertFunction(abi::ReleaseName, Mark->getValueType())
                       .getCallee())));
  // Before the user's constructors, which may hold directives.
  constexpr int Priority = 100;
  appendToGlobalCtors(M, callWithModule("__gw_register"), Priority);
  appendToGlobalDtors(M, callWithModule("__gw_unregister"), Priority);
}

abi::Construct constructOf(DirectiveKind Kind) {
  static const DenseMap<DirectiveKind, abi::Construct> Constructs = {
      {DirectiveKind::Parallel, abi::Construct::Parallel},
      {DirectiveKind::Kernels, abi::Construct::Kernels},
      {DirectiveKind::Serial, abi::Construct::Serial},
      {DirectiveKind::Data, abi::Construct::Data},
      {DirectiveKind::EnterData, abi::Construct::EnterData},
      {DirectiveKind::ExitData, abi::Construct::ExitData},
      {DirectiveKind::Update, abi::Construct::Update},
      {DirectiveKind::Wait, abi::Construct::Wait},
      {DirectiveKind::Init, abi::Construct::Init},
      {DirectiveKind::Shutdown, abi::Construct::Shutdown},
      {DirectiveKind::Set, abi::Construct::Set},
      {DirectiveKind::HostData, abi::Construct::HostData}};
  return Constructs.at(Kind);
}

HostRecord::HostRecord(IRBuilderBase &B, size_t Bytes) {
  constexpr uint64_t AnyAlignment = 16;
  AllocaInst *Local = createEntryAlloca(*B.GetInsertBlock()->getParent(),
                                        ArrayType::get(B.getInt8Ty(), Bytes));
  Local->setAlignment(Align(AnyAlignment));
  Local->setMetadata(RecordMetadata, MDNode::get(B.getContext(), {}));
  Address = Local;
}

Value *HostRecord::at(IRBuilderBase &B, size_t Offset) const {
  return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Address, Offset);
}

void HostRecord::set(IRBuilderBase &B, size_t Offset, Value *V) const {
  B.CreateStore(V, at(B, Offset));
}

} // namespace gangway
