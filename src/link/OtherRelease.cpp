#include "link/OtherRelease.h"

#include "abi/Release.h"
#include "link/ElfSections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gangway {
namespace {

/// Whether the file holds compiled directives or a copy of the runtime.
bool isGangways(StringRef File) {
  constexpr char Symbol[] = "__gw_register";
  bool Found = false;
  consumeError(
      forEachSection(File, [&](const auto &Elf, const auto &Section) -> Error {
        ArrayRef<uint8_t> Names;
        if (Section.sh_type == ELF::SHT_STRTAB)
          if (Error E = Elf.getSectionContents(Section).moveInto(Names))
            return E;
        Found |= toStringRef(Names).contains({Symbol, sizeof Symbol});
        return Error::success();
      }));
  return Found;
}

/// A damaged file is left for the linker to report.
bool isFromOtherRelease(StringRef File) {
  StringRef Marks =
      expectedToOptional(readSection(File, abi::ReleaseSection)).value_or("");
  if (Marks.empty())
    return isGangways(File);
  // A library has a mark for each of its objects.
  for (; Marks.size() >= sizeof(uint32_t);
       Marks = Marks.drop_front(sizeof(uint32_t)))
    if (support::endian::read32le(Marks.data()) != abi::ThisRelease)
      return true;
  return false;
}

/// Names the file, or its member, that is from another release. Or is empty.
std::string findOtherRelease(const std::string &Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return "";
  if (!(*File)->getBuffer().starts_with(object::ArchiveMagic))
    return isFromOtherRelease((*File)->getBuffer()) ? Path : "";
  const auto Archive = expectedToOptional(object::Archive::create(**File));
  if (!Archive)
    return "";
  std::string Found;
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Damage)) {
    const auto Read = expectedToOptional(Member.getMemoryBufferRef());
    if (Read && isFromOtherRelease(Read->getBuffer())) {
      Found = Path + "(" + Read->getBufferIdentifier().str() + ")";
      break;
    }
  }
  consumeError(std::move(Damage));
  return Found;
}

/// The file that `-lName` stands for, or nothing.
std::string findLibrary(StringRef Name, ArrayRef<StringRef> Folders,
                        bool IsStatic) {
  SmallVector<std::string> Files;
  if (Name.consume_front(":")) {
    Files.push_back(Name.str());
  } else {
    if (!IsStatic)
      Files.push_back(("lib" + Name + ".so").str());
    Files.push_back(("lib" + Name + ".a").str());
  }
  for (const StringRef Folder : Folders)
    for (const std::string &File : Files)
      if (std::string Path = (Folder + "/" + File).str(); sys::fs::exists(Path))
        return Path;
  return "";
}

std::vector<std::string> inputsOf(ArrayRef<std::string> Arguments) {
  const auto ValueOf = [&](size_t Index) {
    const StringRef Joined = StringRef(Arguments[Index]).drop_front(2);
    return Joined.empty() && Index + 1 < Arguments.size()
               ? StringRef(Arguments[Index + 1])
               : Joined;
  };
  SmallVector<StringRef> Folders;
  for (const auto [Index, Argument] : enumerate(Arguments))
    if (Argument.starts_with("-L"))
      Folders.push_back(ValueOf(Index));

  std::vector<std::string> Inputs;
  SmallVector<bool> IsStatic = {false};
  for (size_t Index = 0; Index < Arguments.size(); ++Index) {
    const StringRef Argument = Arguments[Index];
    if (Argument.starts_with("-l"))
      Inputs.push_back(findLibrary(ValueOf(Index), Folders, IsStatic.back()));
    else if (is_contained({"-static", "-Bstatic", "-Bdynamic"}, Argument))
      IsStatic.back() = Argument != "-Bdynamic";
    else if (Argument == "--push-state")
      IsStatic.push_back(IsStatic.back());
    else if (Argument == "--pop-state" && IsStatic.size() > 1)
      IsStatic.pop_back();
    else if (!Argument.starts_with("-"))
      Inputs.push_back(Argument.str());
    // Their values may name what an earlier build left, which is no input.
    if (is_contained({"-o", "--output", "-h", "-soname", "--soname", "-l",
                      "--exclude-libs"},
                     Argument))
      ++Index;
  }
  return Inputs;
}

} // namespace

Error refuseOtherReleases(const Command &Link) {
  StringSet<> Seen;
  for (const std::string &Path : inputsOf(ArrayRef(Link).drop_front()))
    if (Seen.insert(Path).second && sys::fs::is_regular_file(Path))
      if (const std::string Name = findOtherRelease(Path); !Name.empty())
        return createStringError(abi::askToCompileAgain(Name));
  return Error::success();
}

} // namespace gangway
