/// `gangway port`: finds a serial program's hot loops, and adds their
/// directives.
#include "runtime/Context.h"
#include "tools/Files.h"
#include "tools/Options.h"
#include "tools/port/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace gangway::port {
namespace {

constexpr int NothingPorted = 1;
constexpr int Failed = 2;
/// A short run is profiled again until there are this many seconds of samples,
/// or the time is spent. With fewer than the least, the shares would be chance.
constexpr double WantedSamples = 0.5;
constexpr double LeastSamples = 0.1;
constexpr double TimeForSamples = 3;

constexpr const char *Help =
    R"(Usage: gangway port [OPTION...] --build COMMAND [--] PROGRAM [ARGUMENT...]

Adds OpenACC directives to the C, C++ or Fortran program in the working folder,
and proves them on a small run. It works in a copy, and prints a patch.

Options:
  --build COMMAND    The shell command that builds the program, such as make
  --apply            Change the sources, in place of printing the patch
  -o FILE            Write the patch to FILE
  --tolerance X      How far a number in the output may differ from the serial
                     run's, as a share of it (default: 1e-5)
  --no-profile       Choose loops by how deep they nest, and not by their times
  --vectors          Also name a std::vector in data clauses, which is not standard
  --budget SECONDS   Stop after this long (default: 600)
  -h, --help         Print this text

The exit status is 1 if no loop could be ported, and 2 after an error.
)";

struct Request {
  std::string Build;
  bool Applies = false;
  bool Profiles = true;
  bool NamesVectors = false;
  std::string PatchFile;
  double Tolerance = 1e-5;
  double Budget = 600;
  std::vector<std::string> Command;
};

Expected<Request> parse(char **Next) {
  Expected<ToolArguments> Given = readArguments(
      Next, "port", Help, {"--apply", "--no-profile", "--vectors"},
      {"--build", "-o", "--tolerance", "--budget"});
  if (!Given)
    return Given.takeError();
  Request R;
  R.Build = Given->Options.lookup("--build");
  R.Applies = Given->Options.contains("--apply");
  R.Profiles = !Given->Options.contains("--no-profile");
  R.NamesVectors = Given->Options.contains("--vectors");
  for (char **Word = Given->Command; *Word; ++Word)
    R.Command.emplace_back(*Word);
  if (R.Build.empty())
    return createStringError(
        "say how to build the program, as in --build make");
  for (const auto &[Name, Value] : {std::pair("--tolerance", &R.Tolerance),
                                    std::pair("--budget", &R.Budget)})
    if (const StringRef Text = Given->Options.lookup(Name);
        !Text.empty() &&
        (!to_float(Text, *Value) || !std::isfinite(*Value) || *Value < 0))
      return createStringError(
          "'" + Twine(Name) + "' needs a number from 0 up, not '" + Text + "'");
  if (SmallString<128> File = Given->Options.lookup("-o");
      !File.empty() && File != "-") {
    std::ignore = sys::fs::make_absolute(File);
    R.PatchFile = File.str();
    if (Error Bad = checkWritable(R.PatchFile))
      return Bad;
  }
  return R;
}

Expected<Run> succeed(Expected<Run> Done, const Twine &What) {
  if (!Done || Done->Status == 0)
    return Done;
  constexpr size_t MostShown = 4000;
  errs() << StringRef(Done->Output).take_back(MostShown)
         << StringRef(Done->Errors).take_back(MostShown);
  return createStringError(What + " ended with status " + Twine(Done->Status));
}

Expected<std::deque<outline::Unit>> buildWithOutlines(Workspace &Work) {
  const std::string Folder = Work.scratch("outlines");
  std::ignore = sys::fs::create_directory(Folder);
  setenv(outline::FolderVariable, Folder.c_str(), 1);
  Expected<Run> Built = succeed(Work.build("-noacc -g -Mnoopenmp -w"),
                                "the build, in a copy of this folder,");
  unsetenv(outline::FolderVariable);
  if (!Built)
    return Built.takeError();
  std::deque<outline::Unit> Units;
  for (const std::filesystem::path &File :
       std::filesystem::directory_iterator(Folder)) {
    Expected<outline::Unit> Next = outline::read(File);
    if (!Next)
      return Next.takeError();
    if (!Next->Functions.empty() || !Next->Variables.empty())
      Units.push_back(std::move(*Next));
  }
  // A parallel build must give the same patch.
  std::ranges::sort(Units, {}, [](const outline::Unit &U) {
    return U.Functions.empty() ? "" : U.Functions.back().File;
  });
  if (none_of(Units, [&](const outline::Unit &U) {
        return any_of(U.Functions, [&](const outline::Function &F) {
          return StringRef(F.File).starts_with(Work.Copy.string() + "/");
        });
      }))
    return createStringError(
        "the build compiled none of this folder's sources; let it call its "
        "compiler by a usual name, "
        "such as cc or gfortran, and configure CMake in a new folder as a part "
        "of it");
  return Units;
}

/// `Last` gets the output of a run.
Expected<Shares> profileRuns(const Effects &E, const Request &R,
                             Workspace &Work, Run &Last) {
  const std::string File = Work.scratch("profile");
  std::vector<std::string> Command = {Work.gangway(), "profile", "-o", File,
                                      "--"};
  append_range(Command, R.Command);
  Samples Taken(E.P);
  const double End = Work.secondsUsed() + TimeForSamples;
  do {
    if (Error Failure =
            succeed(Work.run(Command), "the profiled run").moveInto(Last))
      return Failure;
    if (Error Failure = Taken.add(File))
      return Failure;
  } while (Taken.seconds() != 0 && Taken.seconds() < WantedSamples &&
           Work.secondsUsed() < End);
  if (Taken.seconds() >= LeastSamples)
    return Taken.shares();
  Work.progress("the run is too short to sample, so its times are guessed "
                "from the loops' depths");
  return estimateShares(E);
}

/// The copy has its patch by now.
Error timeOnGpu(const Survey &Known, Workspace &Work) {
  Work.progress("timing it on the GPU");
  if (Expected<Run> Built =
          succeed(Work.build("-acc=gpu -gpu=ccnative -Mnoopenmp -w"),
                  "the build for the GPU");
      !Built)
    return Built.takeError();
  setenv("ACC_DEVICE_TYPE", "nvidia", 1);
  Expected<Run> Ran = succeed(Work.run(Known.Command), "the run on the GPU");
  if (!Ran)
    return Ran.takeError();
  const double Serial = Known.Serial.Second.Seconds;
  errs() << formatv("On the GPU this run takes {0:F2} s with its start, "
                    "against {1:F2} s: a speed-up of {2:F1}.\n",
                    Ran->Seconds, Serial, Serial / Ran->Seconds);
  if (const std::optional<std::string> Why = findDifference(Known.Serial, *Ran))
    errs() << "There " << *Why
           << ". A GPU adds a reduction's terms in another order.\n";
  return Error::success();
}

/// Changes no file unless all are as they were when they were copied.
Error apply(const Survey &Known, const Plan &Made, const Workspace &Work) {
  const std::map<std::string, PatchedFile> Files = Made.Directives.files();
  const auto Original = [&](const std::string &Path) {
    return (Work.Original / Known.Text.shorten(Path)).string();
  };
  for (const std::string &Path : make_first_range(Files)) {
    if (contentsOf(Original(Path)) != join(Known.Text.linesOf(Path), ""))
      return createStringError("'" + Known.Text.shorten(Path) +
                               "' has changed in the meantime");
    if (Error Bad = checkWritable(Original(Path)))
      return Bad;
  }
  for (const auto &[Path, File] : Files) {
    const ErrorOr<sys::fs::perms> Mode =
        sys::fs::getPermissions(Original(Path));
    if (Error Failure = replaceFile(Original(Path), [&](raw_fd_ostream &Out) {
          Out << join(File.Lines, "");
          return Error::success();
        }))
      return Failure;
    if (Mode)
      std::ignore = sys::fs::setPermissions(Original(Path), *Mode);
  }
  return Error::success();
}

Error deliver(const Request &R, const Survey &Known, const Plan &Made,
              const Workspace &Work) {
  const auto Write = [&](raw_fd_ostream &Out) {
    Out << Made.Directives.diff();
    return Error::success();
  };
  if (Error Failure = !R.PatchFile.empty() ? replaceFile(R.PatchFile, Write)
                      : R.Applies ? Error::success()
                                  : writeStream(outs(), "the patch", Write))
    return Failure;
  return R.Applies ? apply(Known, Made, Work) : Error::success();
}

Expected<int> port(const Request &R) {
  Workspace Work(R.Build, R.Budget);
  if (Error Failure = Work.open())
    return Failure;
  Work.progress("building a copy");
  Expected<std::deque<outline::Unit>> Units = buildWithOutlines(Work);
  if (!Units)
    return Units.takeError();
  const Program P(std::move(*Units), R.NamesVectors);
  const Effects E(P);
  const Sources Text(P, Work.Copy, Work.Original);

  Work.progress(R.Profiles ? "profiling the serial run"
                           : "making the serial run");
  // A program may print its device's name, and the checker uses this one.
  setenv("ACC_DEVICE_TYPE", "emulated", 1);
  Baseline Serial{{}, {}, R.Tolerance};
  const auto RunSerially = [&](Run &Into) {
    return succeed(Work.run(R.Command), "the serial run").moveInto(Into);
  };
  if (Error Failure = RunSerially(Serial.Second))
    return Failure;
  if (Error Failure = R.Profiles ? Error::success() : RunSerially(Serial.First))
    return Failure;
  Expected<Shares> Times =
      R.Profiles ? profileRuns(E, R, Work, Serial.First) : estimateShares(E);
  if (!Times)
    return Times.takeError();

  const Survey Known{E, Text, *Times, Serial, R.Command};
  Expected<Plan> Made = provePort(Known, Work);
  if (!Made)
    return Made.takeError();
  printReport(Known, *Made, errs());
  if (Made->Directives.files().empty()) {
    errs() << "There is nothing to change.\n";
    return Made->Chosen.Kernels.empty() ? NothingPorted : 0;
  }
  errs() << "The checker finds no error, and the output is the serial run's.\n";
  if (Error Failure = deliver(R, Known, *Made, Work))
    return Failure;
  if (runtime::countDevices(acc_device_nvidia) > 0)
    if (Error Failure = timeOnGpu(Known, Work))
      errs() << "gangway: warning: " << toString(std::move(Failure)) << "\n";
  return 0;
}

} // namespace
} // namespace gangway::port

/// The first argument is `port`.
int main(int Count, char **Values) {
  using namespace gangway::port;
  const ExitOnError Check("gangway: error: ", Failed);
  return Check(port(Check(parse(Values + std::min(Count, 2)))));
}
