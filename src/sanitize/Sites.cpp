#include "sanitize/Sites.h"

#include "region/Diagnostics.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gangway {

Sites::Sites(Module &M)
    : M(M), Fortran(any_of(M.debug_compile_units(), [](DICompileUnit *Unit) {
        return dwarf::isFortran(dwarf::SourceLanguage(
            Unit->getSourceLanguage().getUnversionedName()));
      })) {}

Constant *Sites::text(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known)
    Known = IRBuilder<>(M.getContext())
                .CreateGlobalString(Text, "gangway.text", 0, &M);
  return Known;
}

Constant *Sites::create(const SiteDescription &Site) {
  IRBuilder<> B(M.getContext());
  Constant *Value = ConstantStruct::getAnon(
      {text(Site.Where.File), text(Site.Name),
       Site.WayOut ? text(*Site.WayOut) : Constant::getNullValue(B.getPtrTy()),
       B.getInt32(Site.Where.Line),
       B.getInt32(Site.Flags | (Fortran ? abi::InFortran : 0)),
       B.getInt32(isUInt<32>(Site.Bytes) ? Site.Bytes : 0),
       ConstantInt::getSigned(B.getInt32Ty(), Site.Input),
       Constant::getNullValue(ArrayType::get(
           B.getInt8Ty(),
           sizeof(abi::CheckSite) - offsetof(abi::CheckSite, Begin)))});
  return new GlobalVariable(M, Value->getType(), false,
                            GlobalValue::PrivateLinkage, Value, "gangway.site");
}

std::optional<Dialect> dialectAt(const Location &Where) {
  // Reading a pipe again could block.
  if (!sys::fs::is_regular_file(Where.File))
    return std::nullopt;
  const auto Source = MemoryBuffer::getFile(Where.File);
  return Source ? dialectOfLine((*Source)->getBuffer(), Where.Line)
                : std::nullopt;
}

bool isSystemFile(StringRef Path) {
  return Path.contains("/include/c++/") || Path.starts_with("/usr/include/");
}

Location usersLocationOf(const Instruction &I) {
  for (const DILocation *Place = I.getDebugLoc().get(); Place;
       Place = Place->getInlinedAt())
    if (Location Where = locationOf(Place);
        Where.Line != 0 && !isSystemFile(Where.File))
      return Where;
  return locationOf(I);
}

uint32_t flagsOfType(const Type *T) {
  if (T->isFloatTy() || T->isDoubleTy())
    return abi::HoldsReal;
  return T->isPointerTy() ? abi::HoldsPointer : 0;
}

} // namespace gangway
