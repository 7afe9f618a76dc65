#include "tools/driver/Installation.h"

#include "link/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gangway::driver {

std::string compilerFor(Language Lang) {
  if (Lang == Language::Fortran)
    return llvmProgram("flang");
  return llvmProgram(Lang == Language::C ? "clang" : "clang++");
}

Error requireCompiler(Language Lang) {
  if (Lang == Language::Fortran &&
      !sys::fs::exists(gangwayFile("GangwayFlang.so")))
    return createStringError("this Gangway was built without Fortran; install "
                             "Flang with its own and MLIR's headers, and build "
                             "Gangway again");
  const std::string Compiler = compilerFor(Lang);
  if (sys::fs::can_execute(Compiler))
    return Error::success();
  return createStringError("cannot find '" + Compiler + "'; " +
                           howToFindLlvm());
}

Expected<std::string> findLinker(const Request &R) {
  std::string Path = R.Linker;
  if (!sys::path::has_parent_path(Path)) {
    // Flang looks in the same places, but cannot be asked.
    Command Query = {compilerFor(Language::C), "-print-prog-name=" + R.Linker};
    append_range(Query, R.ToolSearch);
    Expected<std::string> Answer = outputOf(Query);
    if (!Answer)
      return Answer.takeError();
    Path = StringRef(*Answer).rtrim('\n');
  }
  if (!sys::fs::can_execute(Path))
    return createStringError("cannot find the linker '" + R.Linker + "'");
  return Path;
}

Expected<std::set<unsigned>> findNativeCapabilities() {
  Expected<std::string> Names = outputOf({llvmProgram("nvptx-arch")});
  if (!Names)
    return Names.takeError();
  std::set<unsigned> Capabilities;
  for (StringRef Name : split(*Names, '\n'))
    if (unsigned Number = 0;
        Name.consume_front("sm_") && to_integer(Name, Number, 10))
      Capabilities.insert(Number);
  return Capabilities;
}

} // namespace gangway::driver
