#include "link/CudaObjects.h"

#include "abi/Fatbin.h"
#include "link/ElfSections.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gangway {
namespace {

struct ObjectFacts {
  std::set<unsigned> Capabilities;
  std::vector<std::string> Defined;
  std::vector<std::string> Undefined;
};

void readCapabilities(StringRef Section, ObjectFacts &Facts) {
  for (const std::string_view Fatbin : abi::splitFatbins(Section))
    abi::forEachFatbinRecord<abi::FatbinEntry>(
        Fatbin.substr(sizeof(abi::FatbinHeader)),
        [&](const abi::FatbinEntry &Entry, std::string_view) {
          Facts.Capabilities.insert(Entry.Architecture);
        });
}

Error readSymbols(const object::ELF64LEFile &Elf,
                  const object::ELF64LE::Shdr &Table, ObjectFacts &Facts) {
  StringRef Names;
  if (Error E = Elf.getStringTableForSymtab(Table).moveInto(Names))
    return E;
  auto Symbols = Elf.symbols(&Table);
  if (!Symbols)
    return Symbols.takeError();
  for (const auto &Symbol : *Symbols) {
    Expected<StringRef> Name = Symbol.getName(Names);
    if (!Name)
      return Name.takeError();
    if (Symbol.isExternal())
      (Symbol.isUndefined() ? Facts.Undefined : Facts.Defined)
          .push_back(Name->str());
  }
  return Error::success();
}

Expected<ObjectFacts> readObject(StringRef File) {
  ObjectFacts Facts;
  StringRef Fatbins;
  if (Error E = readSection(File, abi::FatbinSection).moveInto(Fatbins))
    return E;
  readCapabilities(Fatbins, Facts);
  if (Error E = forEachSection(File, [&](const auto &Elf, const auto &Section) {
        return Section.sh_type == ELF::SHT_SYMTAB
                   ? readSymbols(Elf, Section, Facts)
                   : Error::success();
      }))
    return E;
  return Facts;
}

} // namespace

CudaObjects findCudaObjects(const Command &Link) {
  CudaObjects Found;
  StringSet<> InCuda;
  std::vector<std::string> Wanted;
  for (const std::string &Path : Link) {
    if (!StringRef(Path).ends_with(".o"))
      continue;
    const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    const auto Facts =
        File ? expectedToOptional(readObject((*File)->getBuffer()))
             : std::nullopt;
    if (!Facts)
      continue;
    append_range(Wanted, Facts->Undefined);
    Found.IsDeviceLinked |= any_of(Facts->Defined, [](StringRef Name) {
      return Name.starts_with("__cudaRegisterLinkedBinary");
    });
    if (Facts->Capabilities.empty())
      continue;
    InCuda.insert_range(Facts->Defined);
    if (Found.Paths.empty())
      Found.Capabilities = Facts->Capabilities;
    std::erase_if(Found.Capabilities, [&](unsigned Each) {
      return !Facts->Capabilities.contains(Each);
    });
    Found.Paths.push_back(Path);
  }
  for (const std::string &Symbol : Wanted)
    if (StringRef Name = Symbol;
        Name.consume_back(abi::EmulatedSeqRoutineSuffix) &&
        InCuda.contains(Name))
      Found.EmulatedRoutines.insert(Symbol);
  return Found;
}

Command deviceLinkCommand(const CudaObjects &Objects, StringRef Nvcc,
                          StringRef Output) {
  Command C = {Nvcc.str(), "-dlink", "-Xcompiler", "-fPIC", "-o", Output.str()};
  for (const unsigned Each : Objects.Capabilities)
    C.insert(
        C.end(),
        {"-gencode",
         ("arch=compute_" + Twine(Each) + ",code=sm_" + Twine(Each)).str()});
  append_range(C, Objects.Paths);
  return C;
}

} // namespace gangway
