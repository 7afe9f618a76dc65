/// `gangway check`: runs a program whose checker prints the findings, and then
/// sums them up.
#include "abi/Check.h"
#include "runtime/Context.h"
#include "tools/Files.h"
#include "tools/Options.h"
#include "tools/Programs.h"
#include "tools/check/Sarif.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <csignal>
#include <cstring>

using namespace llvm;

namespace gangway::check {
namespace {

/// As a shell has them.
constexpr int BadUsage = 2;
constexpr int CannotRun = 126;
constexpr int NotFound = 127;

constexpr const char *Help =
    R"(Usage: gangway check [OPTION...] [--] PROGRAM [ARGUMENT...]

Runs a program that was built with -acc -fsanitize=acc, and finds stale data, bad
addresses, races and missing waits. It needs no GPU.

Options:
  --sarif FILE     Also write the findings in SARIF, for code review tools
  --compare        Instead, run each compute construct on the device and on the
                   host, and name the first element that differs
  --tolerance X    The difference that --compare allows, as a share of the largest
                   value (default: 1e-4 for single precision, 1e-10 for double)
  -h, --help       Print this text

The exit status is 1 after an error, and otherwise the program's.
)";

struct Request {
  std::optional<std::string> Sarif;
  bool Compares = false;
  std::optional<std::string> Tolerance;
  char **Command = nullptr;
};

[[noreturn]] void refuse(const Twine &Problem) {
  errs() << "gangway: error: " << Problem << "\n";
  std::exit(BadUsage);
}

Request parse(char **Next) {
  Expected<ToolArguments> Given = readArguments(
      Next, "check", Help, {"--compare"}, {"--sarif", "--tolerance"});
  if (!Given)
    refuse(toString(Given.takeError()));
  Request R;
  R.Command = Given->Command;
  R.Compares = Given->Options.contains("--compare");
  if (const StringRef File = Given->Options.lookup("--sarif"); !File.empty())
    R.Sarif = File;
  if (const StringRef X = Given->Options.lookup("--tolerance"); !X.empty())
    R.Tolerance = X;
  if (double Share = 0; R.Tolerance && (!to_float(*R.Tolerance, Share) ||
                                        !std::isfinite(Share) || Share < 0))
    refuse("the tolerance '" + *R.Tolerance + "' is not a number from 0 up");
  if (R.Tolerance && !R.Compares)
    refuse("'--tolerance' needs '--compare'");
  return R;
}

/// A comparison needs a device with memory of its own.
const char *deviceToCompare() {
  const StringRef Chosen = std::getenv("ACC_DEVICE_TYPE");
  for (const char *Name : {"nvidia", "emulated"})
    if (Chosen.trim().equals_insensitive(Name))
      return Name;
  if (!Chosen.empty())
    refuse("--compare needs ACC_DEVICE_TYPE to be nvidia or emulated, not '" +
           Chosen + "'");
  if (runtime::countDevices(acc_device_nvidia) > 0)
    return "nvidia";
  errs() << "gangway: there is no GPU, so the emulated device is compared\n";
  return "emulated";
}

/// Gives the exit status as a shell would, or nothing if it did not start.
std::optional<int> execute(char **Command) {
  const std::optional<pid_t> Child = startProgram(Command);
  if (!Child)
    return std::nullopt;
  // An interrupt ends the program, and its findings so far still count.
  std::signal(SIGINT, SIG_IGN);
  int Status = 0;
  waitpid(*Child, &Status, 0);
  if (WIFSIGNALED(Status))
    errs() << "gangway: the program was ended by a signal: "
           << strsignal(WTERMSIG(Status)) << "\n";
  return shellStatus(Status);
}

std::vector<Finding> readFindings(StringRef Folder) {
  std::vector<Finding> All;
  std::error_code Failure;
  for (sys::fs::directory_iterator File(Folder, Failure), End;
       File != End && !Failure; File.increment(Failure)) {
    const auto Text = MemoryBuffer::getFile(File->path());
    SmallVector<StringRef> Fields;
    if (Text)
      (*Text)->getBuffer().split(Fields, '\0');
    Finding F;
    for (size_t At = 2; At + 3 < Fields.size(); At += 3) {
      Remark &R =
          F.Remarks.emplace_back(Fields[At].str(), 0, Fields[At + 2].str());
      to_integer(Fields[At + 1], R.Line);
    }
    if (F.Remarks.empty())
      continue;
    F.Level = Fields[0];
    F.Rule = Fields[1];
    All.push_back(std::move(F));
  }
  sort(All);
  return All;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

int run(const Request &R) {
  setenv("ACC_DEVICE_TYPE", R.Compares ? deviceToCompare() : "emulated", 1);
  if (R.Compares)
    setenv(abi::CompareVariable, R.Tolerance.value_or("").c_str(), 1);
  if (Error Bad = R.Sarif ? checkWritable(*R.Sarif) : Error::success())
    refuse(toString(std::move(Bad)));
  SmallString<128> Folder;
  std::error_code Failure =
      sys::fs::createUniqueDirectory("gangway-check", Folder);
  if (!Failure)
    Failure = sys::fs::make_absolute(Folder);
  if (Failure)
    refuse("cannot make a temporary folder: " + Failure.message());
  const scope_exit Clean(
      [&] { std::ignore = sys::fs::remove_directories(Folder); });
  setenv(abi::CheckFolderVariable, Folder.c_str(), 1);

  const std::optional<int> Status = execute(R.Command);
  const int Cause = errno;
  const std::vector<Finding> Findings = readFindings(Folder);
  if (R.Sarif)
    if (Error Bad = replaceFile(*R.Sarif, [&](raw_ostream &Out) {
          writeSarif(Findings, Out);
          return Error::success();
        })) {
      errs() << "gangway: error: " << toString(std::move(Bad)) << "\n";
      return BadUsage;
    }
  if (!Status) {
    errs() << "gangway: error: cannot run '" << *R.Command
           << "': " << std::strerror(Cause) << "\n";
    return Cause == ENOENT ? NotFound : CannotRun;
  }
  if (!sys::fs::exists(Folder + "/" + abi::CheckStartedFile)) {
    errs() << "gangway: error: nothing was checked, since '" << *R.Command
           << "' was not built for it; compile and link it with '-acc "
              "-fsanitize=acc'\n";
    return BadUsage;
  }
  const size_t Errors =
      count_if(Findings, [](const Finding &F) { return F.Level == "error"; });
  errs() << "gangway check: " << counted(Errors, "error") << ", "
         << counted(Findings.size() - Errors, "warning") << "\n";
  return Errors != 0 ? 1 : *Status;
}

} // namespace
} // namespace gangway::check

/// The first argument is `check`.
int main(int Count, char **Values) {
  using namespace gangway::check;
  return run(parse(Values + std::min(Count, 2)));
}
