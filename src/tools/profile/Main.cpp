/// `gangway profile` and `gangway report`, which `gangway` hands to this.
#include "tools/profile/page/Page.h"
#include "tools/profile/record/Merge.h"
#include "tools/profile/record/ReadParts.h"
#include "tools/profile/record/Record.h"
#include "tools/profile/report/BuildReport.h"
#include "tools/profile/report/Compare.h"
#include "tools/profile/report/Print.h"
#include "tools/profile/report/Trace.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gangway::profile {
namespace {

constexpr int UsageError = 2;
constexpr char Help[] =
    R"(Usage: gangway profile [OPTIONS] [--] PROGRAM [ARGUMENTS]
       gangway report [OPTIONS] FILE
       gangway report [--csv | --json] FILE_A FILE_B

profile runs a program, keeps a profile, and prints its report on standard
error. Under mpirun or srun, all ranks make one profile. report shows a kept
profile again, or compares two.

Options:
  -o FILE        profile: where to keep it (default: PROGRAM.gwprof, here)
  --alone        profile: run each directive alone and wait for it, with no
                 optimisation across kernels
  --html FILE    Write a page with the tables, timeline, roofline and source
  --trace FILE   Write the timeline in Chrome's trace format, for Perfetto
  --csv, --json  report: print all rows, in that form
)";

struct Options {
  bool Records = false;
  bool RunsEachAlone = false;
  bool WantsHelp = false;
  std::string Output;
  std::string Html;
  std::string Trace;
  void (*Print)(const Report &, raw_ostream &) = printText;
  char **Command = nullptr;
  std::vector<std::string> Files;
};

Error parseOptions(char **Next, Options &O) {
  for (bool TakesOptions = true; *Next && !O.Command; ++Next) {
    const StringRef Word = *Next;
    const auto [Name, Attached] = Word.split('=');
    const std::map<StringRef, std::string *> WithValue = {
        {"--html", &O.Html}, {"--trace", &O.Trace}, {"-o", &O.Output}};
    if (!TakesOptions || !Word.starts_with("-")) {
      O.Command = O.Records ? Next : nullptr;
      O.Files.push_back(Word.str());
    } else if (Word == "--") {
      TakesOptions = false;
    } else if (Word == "--help" || Word == "-h") {
      O.WantsHelp = true;
    } else if (O.Records && Word == "--alone") {
      O.RunsEachAlone = true;
    } else if (!O.Records && (Word == "--csv" || Word == "--json")) {
      O.Print = Word == "--csv" ? printCsv : printJson;
    } else if (WithValue.contains(Name) && (O.Records || Name != "-o")) {
      const StringRef Value = Name == Word && Next[1] ? *++Next : Attached;
      if (Value.empty() || Value == "--")
        return createStringError("'" + Name + "' needs a file's name");
      *WithValue.at(Name) = Value;
    } else {
      return createStringError("unknown option '" + Word + "'");
    }
  }
  if (O.Files.empty() && !O.WantsHelp)
    return createStringError(O.Records ? "there is no program to run"
                                       : "there is no profile to show");
  if (O.Files.size() > 2)
    return createStringError("only two profiles can be compared");
  if (O.Files.size() == 2 && !(O.Html + O.Trace).empty())
    return createStringError("--html and --trace take one profile");
  if (O.Command && O.Output.empty())
    O.Output = (sys::path::filename(*O.Command) + ".gwprof").str();
  return Error::success();
}

/// Before the run, which may be long.
Error checkOutputs(const Options &O) {
  const std::string &Kept = O.Records ? O.Output : O.Files.front();
  for (const std::string &Path : {O.Html, O.Trace}) {
    if (Path.empty())
      continue;
    if (Path == Kept || sys::fs::equivalent(Path, Kept))
      return createStringError("'" + Path + "' is the profile itself");
    if (Error Failure = checkWritable(Path))
      return Failure;
  }
  return Error::success();
}

/// Finishes a profile whose `gangway profile` was killed.
Error recover(const std::string &Path) {
  const std::map<Number, std::string> Runs = findRuns(partsOf(Path));
  if (Runs.empty())
    return Error::success();
  if (any_of(make_second_range(Runs), isHeld))
    return createStringError("'" + Path + "' is still being recorded");
  return mergeParts(Path);
}

struct Loaded {
  ProfileReader File;
  Totals Sums;
};

Expected<Loaded> load(const std::string &Path) {
  if (Error Failure = recover(Path))
    return Failure;
  Expected<ProfileReader> File = ProfileReader::open(Path);
  if (!File)
    return File.takeError();
  Expected<Totals> Sums = addUp(*File);
  if (!Sums)
    return Sums.takeError();
  return Loaded{std::move(*File), std::move(*Sums)};
}

Error show(const Options &O, ArrayRef<std::string> Files, raw_ostream &Out) {
  Expected<Loaded> A = load(Files.front());
  if (!A)
    return A.takeError();
  if (Files.size() == 2) {
    Expected<Loaded> B = load(Files.back());
    if (!B)
      return B.takeError();
    O.Print(compare(A->File.Contents, A->Sums, B->File.Contents, B->Sums), Out);
    return Error::success();
  }
  const Report Tables = buildReport(A->File.Contents, A->Sums);
  // In one piece, so that other ranks' output does not split its lines.
  std::string Text;
  raw_string_ostream Whole(Text);
  O.Print(Tables, Whole);
  Out << Text;
  if (!O.Html.empty())
    if (Error Failure = replaceFile(O.Html, [&](raw_ostream &To) {
          return writePage(A->File, A->Sums, Tables, To);
        }))
      return Failure;
  if (O.Trace.empty())
    return Error::success();
  return replaceFile(O.Trace,
                     [&](raw_ostream &To) { return writeTrace(A->File, To); });
}

/// Gives `Status`, or `IfFailed` after printing the error.
int finish(Error Failure, int Status, int IfFailed) {
  if (!Failure)
    return Status;
  errs() << "gangway: error: " << toString(std::move(Failure)) << "\n";
  return IfFailed;
}

int runProfile(const Options &O) {
  Expected<Recording> Result = record(O.Command, O.Output, O.RunsEachAlone);
  if (!Result)
    return finish(Result.takeError(), 0, 1);
  if (!Result->ShouldMerge)
    return Result->Status;
  Error Failure = mergeParts(O.Output);
  if (!Failure) {
    errs() << "\nProfile: " + O.Output + "\n";
    Failure = show(O, O.Output, errs());
  }
  return finish(std::move(Failure), Result->Status,
                std::max(Result->Status, 1));
}

} // namespace
} // namespace gangway::profile

int main(int Count, char **Values) {
  using namespace gangway::profile;
  Options O;
  O.Records = Count > 1 && StringRef(Values[1]) == "profile";
  if (Error Failure = parseOptions(Values + std::min(Count, 2), O))
    return finish(createStringError(toString(std::move(Failure)) +
                                    "; see 'gangway profile --help'"),
                  0, UsageError);
  if (O.WantsHelp) {
    outs() << Help;
    return 0;
  }
  if (Error Failure = checkOutputs(O))
    return finish(std::move(Failure), 0, 1);
  if (O.Records)
    return runProfile(O);
  return finish(
      gangway::writeFile(
          "-", [&](raw_ostream &Out) { return show(O, O.Files, Out); }),
      0, 1);
}
