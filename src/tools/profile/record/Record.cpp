#include "tools/profile/record/Record.h"

#include "runtime/Launcher.h"
#include "tools/Files.h"
#include "tools/profile/nvtx/Injection.h"
#include "tools/profile/record/ReadParts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace gangway::profile {
namespace {

Number ranksInJob() {
  Number Ranks = 1;
  if (runtime::placement())
    for (const char *Name : {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE",
                             "PMI_SIZE", "SLURM_STEP_NUM_TASKS"})
      if (to_integer(sys::Process::GetEnv(Name).value_or(""), Ranks, 10))
        break;
  return Ranks;
}

Error writeNote(const std::string &Path, ArrayRef<std::string> List) {
  return writeFile(Path, [&](raw_fd_ostream &Out) {
    for (const std::string &Field : List)
      Out << Field << '\0';
    Out << '\0';
    return Error::success();
  });
}

void extendVariable(const char *Name, const char *Separator,
                    const std::string &Value) {
  const std::string Old = sys::Process::GetEnv(Name).value_or("");
  setenv(Name, (Old.empty() ? Value : Old + Separator + Value).c_str(), 1);
}

Error attachCollector(const std::string &Folder) {
  constexpr char Name[] = "libgangway-collector.so";
  const std::string Home =
      sys::path::parent_path(sys::fs::getMainExecutable("", nullptr)).str();
  const std::string Path = Home + "/" + Name;
  if (const std::error_code Why =
          sys::fs::access(Path, sys::fs::AccessMode::Exist))
    return cannot("find", Path, Why);
  // LD_PRELOAD cannot quote a space.
  const bool HasSpace = StringRef(Home).contains(' ');
  if (HasSpace)
    extendVariable("LD_LIBRARY_PATH", ":", Home);
  extendVariable("LD_PRELOAD", ":", HasSpace ? Name : Path);
  extendVariable("ACC_PROFLIB", ";", Path);
  setenv(nvtx::PathVariable, Path.c_str(), 1);
  setenv(PartsVariable, Folder.c_str(), 1);
  return Error::success();
}

/// Clears away an earlier run. No rank ends before all have done so, since each
/// waits for the others in `MPI_Init`.
Error prepareFolder(const std::string &Output, const std::string &Folder,
                    Number Rank) {
  if (sys::fs::exists(Output) && !sys::fs::is_regular_file(Output))
    return createStringError("cannot write '" + Output +
                             "': it is not a plain file");
  if (isHeld(Folder))
    return createStringError("another run is recording '" + Output +
                             "'; choose another name with -o");
  removeRun(Folder);
  for (const std::string &Path : {partsOf(Output), Folder})
    if (const std::error_code Why = sys::fs::create_directory(Path))
      return cannot("write", Output, Why);
  if (Rank != 0)
    return Error::success();
  std::ignore = sys::fs::remove(partsOf(Output) + "/" + MergeLock);
  for (const auto &[Other, OthersFolder] : findRuns(partsOf(Output)))
    if (Other >= ranksInJob())
      removeRun(OthersFolder);
  return Error::success();
}

/// Signals that would end this process go to the program instead, and stay
/// blocked while the profile is merged.
class Child {
public:
  std::error_code start(char **Command) {
    sigemptyset(&Awaited);
    for (const int Signal :
         {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
      sigaddset(&Awaited, Signal);
    sigset_t Inherited;
    sigprocmask(SIG_BLOCK, &Awaited, &Inherited);
    std::signal(SIGCHLD, SIG_DFL);
    posix_spawnattr_t Attributes;
    posix_spawnattr_init(&Attributes);
    posix_spawnattr_setsigmask(&Attributes, &Inherited);
    posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);
    const int Failure =
        posix_spawnp(&Id, *Command, nullptr, &Attributes, Command, environ);
    posix_spawnattr_destroy(&Attributes);
    return {Failure, std::generic_category()};
  }

  [[nodiscard]] int wait() const {
    int Status = 0;
    while (waitpid(Id, &Status, WNOHANG) == 0) {
      siginfo_t Info{};
      // The terminal's signals reach the program by themselves.
      if (sigwaitinfo(&Awaited, &Info) > 0 && Info.si_signo != SIGCHLD &&
          Info.si_code != SI_KERNEL)
        kill(Id, Info.si_signo);
    }
    return Status;
  }

private:
  sigset_t Awaited{};
  pid_t Id = 0;
};

std::string describeEnding(int Status) {
  if (!WIFSIGNALED(Status))
    return "exit status " + itostr(WEXITSTATUS(Status));
  return "signal " + itostr(WTERMSIG(Status)) + " (" +
         strsignal(WTERMSIG(Status)) + ")";
}

bool isLastToEnd(const std::string &Parts) {
  for (Number Rank = 0; Rank < ranksInJob(); ++Rank)
    if (readNotes(Parts + "/" + itostr(Rank) + "/" + EndFile).empty())
      return false;
  return !sys::fs::create_directory(Parts + "/" + MergeLock, false);
}

} // namespace

Expected<Recording> record(char **Command, const std::string &Output,
                           bool RunsEachAlone) {
  if (RunsEachAlone)
    setenv(AloneVariable, "1", 1);
  const Number Rank = ranksInJob() > 1 ? runtime::placement()->Rank : 0;
  // The program may change its working folder.
  SmallString<256> Absolute(partsOf(Output) + "/" + itostr(Rank));
  std::ignore = sys::fs::make_absolute(Absolute);
  const std::string Folder(Absolute);
  std::string Words = *Command;
  for (char **Word = Command + 1; *Word; ++Word)
    Words += std::string(" ") + *Word;
  if (Error Failure = attachCollector(Folder))
    return Failure;
  if (Error Failure = prepareFolder(Output, Folder, Rank))
    return Failure;
  const auto GiveUp = [&](Error Failure) {
    removeRun(Folder);
    std::ignore = sys::fs::remove(partsOf(Output));
    return Failure;
  };
  if (Error Failure = writeNote(Folder + "/" + RunFile, "command=" + Words))
    return GiveUp(std::move(Failure));
  holdRun(Folder);

  Child Program;
  if (const std::error_code Why = Program.start(Command))
    return GiveUp(cannot("run", *Command, Why));
  const int Status = Program.wait();
  const std::chrono::nanoseconds Date =
      std::chrono::system_clock::now().time_since_epoch();
  if (Error Failure =
          writeNote(Folder + "/" + EndFile, {"ending=" + describeEnding(Status),
                                             "date=" + itostr(Date.count())}))
    return Failure;
  return Recording{WIFSIGNALED(Status) ? 128 + WTERMSIG(Status)
                                       : WEXITSTATUS(Status),
                   isLastToEnd(partsOf(Output))};
}

} // namespace gangway::profile
