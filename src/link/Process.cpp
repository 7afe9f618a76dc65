#include "link/Process.h"
#include "support/ScratchFile.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

using namespace llvm;

namespace gangway {
namespace {

std::vector<StringRef> wordsOf(const Command &C) {
  return {C.begin(), C.end()};
}

bool fits(const Command &C) {
  return sys::commandLineFitsWithinSystemLimits(C.front(), wordsOf(C));
}

Expected<int> wait(const Command &C,
                   ArrayRef<std::optional<StringRef>> Redirects = {}) {
  std::string Problem;
  const int Status = sys::ExecuteAndWait(C.front(), wordsOf(C), std::nullopt,
                                         Redirects, 0, 0, &Problem);
  if (Status < 0)
    return createStringError("'" + C.front() + "' failed: " + Problem);
  return Status;
}

} // namespace

Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded(Arguments);
  if (Error E = cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  return std::vector<std::string>(Expanded.begin(), Expanded.end());
}

Expected<int> run(const Command &C) {
  if (fits(C))
    return wait(C);

  ScratchFile Arguments;
  if (Error E = Arguments.create("rsp"))
    return E;
  if (Error E = writeToOutput(Arguments.path(), [&](raw_ostream &Out) {
        for (const std::string &Argument : ArrayRef(C).drop_front()) {
          sys::printArg(Out, Argument, /*Quote=*/true);
          Out << '\n';
        }
        return Error::success();
      }))
    return E;
  return wait({C.front(), "@" + Arguments.path()});
}

Expected<int> become(const Command &C) {
  if (!fits(C))
    return run(C);

  std::vector<char *> Arguments;
  Arguments.reserve(C.size() + 1);
  for (const std::string &Argument : C)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  outs().flush();
  execv(Arguments.front(), Arguments.data());
  return createStringError("cannot run '" + C.front() +
                           "': " + sys::StrError());
}

Expected<std::string> outputOf(const Command &C) {
  ScratchFile Printed;
  if (Error E = Printed.create("txt"))
    return E;
  const std::string &Path = Printed.path();
  if (Expected<int> Status = wait(C, {"", Path, ""}); !Status)
    return Status.takeError();
  const auto Output = MemoryBuffer::getFile(Path);
  if (!Output)
    return createFileError(Path, Output.getError());
  return (*Output)->getBuffer().str();
}

} // namespace gangway
