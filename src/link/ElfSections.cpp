#include "link/ElfSections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway {

Error forEachSection(StringRef File, SectionVisitor Visit) {
  if (!File.starts_with(ELF::ElfMagic) ||
      object::getElfArchType(File) != std::pair<unsigned char, unsigned char>(
                                          ELF::ELFCLASS64, ELF::ELFDATA2LSB))
    return Error::success();
  auto Elf = object::ELF64LEFile::create(File);
  if (!Elf)
    return Elf.takeError();
  auto Sections = Elf->sections();
  if (!Sections)
    return Sections.takeError();
  for (const auto &Section : *Sections)
    if (Error E = Visit(*Elf, Section))
      return E;
  return Error::success();
}

Expected<StringRef> readSection(StringRef File, StringRef Name) {
  ArrayRef<uint8_t> Found;
  if (Error E = forEachSection(
          File, [&](const auto &Elf, const auto &Section) -> Error {
            Expected<StringRef> Own = Elf.getSectionName(Section);
            if (!Own || *Own != Name || !Found.empty())
              return Own.takeError();
            return Elf.getSectionContents(Section).moveInto(Found);
          }))
    return E;
  return toStringRef(Found);
}

} // namespace gangway
