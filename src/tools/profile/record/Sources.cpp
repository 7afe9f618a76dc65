#include "tools/profile/record/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace gangway::profile {
namespace {

/// A function in a header is reported with the file that includes it.
std::string fileOfFunction(const Profile &P, StringRef Function,
                           const std::string &ModuleFile) {
  std::string File = ModuleFile;
  for (const Site &S : P.Sites) {
    if (S.Function == Function && S.File == ModuleFile)
      return ModuleFile;
    if (S.Function == Function &&
        sys::path::extension(S.File).starts_with(".h"))
      File = S.File;
  }
  return File;
}

/// A line is `function:`, or `  12, text`, or more text for the last line.
void addRemarks(const std::string &File, StringRef Report, Profile &To) {
  Remark Next;
  for (const StringRef Line : split(Report.rtrim(), '\n')) {
    if (!Line.starts_with(" ")) {
      Next.Function = Line.rtrim(':');
      Next.File = fileOfFunction(To, Next.Function, File);
      continue;
    }
    const auto [Before, After] = Line.trim().split(", ");
    Number Given = 0;
    const bool HasLine = to_integer(Before, Given, 10);
    Next.Line = HasLine ? Given : Next.Line;
    Next.Text = (HasLine ? After : Line).trim();
    To.Remarks.push_back(Next);
  }
}

std::string findSource(const std::string &Name, const Process &From,
                       const Profile &P) {
  const std::string Ending =
      "/" + sys::path::remove_leading_dotslash(Name).str();
  std::vector<std::string> Candidates;
  for (const Frame &F : P.Frames)
    if (StringRef(F.File).ends_with(Ending))
      Candidates.push_back(F.File);
  Candidates.push_back(Name);
  const std::string Program = From.Notes.front().text("program");
  for (StringRef Folder = sys::path::parent_path(Program); Folder.size() > 1;
       Folder = sys::path::parent_path(Folder))
    Candidates.push_back(Folder.str() + Ending);
  for (const std::string &Candidate : Candidates)
    if (sys::fs::is_regular_file(From.resolve(Candidate)))
      return From.resolve(Candidate);
  return Name;
}

} // namespace

void addSources(ArrayRef<const Process *> Processes, Profile &To) {
  std::set<std::pair<std::string, std::string>> Modules;
  const Process *Main = Processes.front();
  for (const Process *P : Processes)
    for (const Fields &Note : P->Notes)
      if (Note.text("note") == "module") {
        Modules.emplace(Note.text("file"), Note.text("report"));
        Main = P;
      }
  for (const auto &[File, Report] : Modules)
    addRemarks(File, Report, To);

  std::map<std::string, std::string> Found{{"", ""}};
  std::set<std::string> Files;
  const auto Locate = [&](Place &P) {
    if (!Found.contains(P.File))
      Found[P.File] = findSource(P.File, *Main, To);
    Files.insert(P.File = Found[P.File]);
  };
  for (Site &S : To.Sites) {
    Locate(S);
    for_each(S.Fused, Locate);
  }
  for_each(To.Remarks, Locate);
  for (const Frame &F : To.Frames)
    Files.insert(F.File);

  constexpr uint64_t LargestSource = 4 << 20;
  for (const std::string &File : Files) {
    uint64_t Bytes = 0;
    if (!sys::fs::is_regular_file(File) || sys::fs::file_size(File, Bytes) ||
        Bytes > LargestSource)
      continue;
    if (const auto Text = MemoryBuffer::getFile(File))
      To.Sources.push_back({File, (*Text)->getBuffer().str()});
  }
}

} // namespace gangway::profile
