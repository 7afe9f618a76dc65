#include "tools/tune/Session.h"

#include "abi/Release.h"
#include "abi/Watch.h"
#include "tuning/TuningFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

using namespace llvm;

namespace gangway::tune {
namespace {

using abi::TuneChannel;

volatile sig_atomic_t Child = 0;
volatile sig_atomic_t Interruption = 0;

/// A terminal's signal has reached the program by itself.
void onSignal(int Signal, siginfo_t *Info, void * /*Context*/) {
  Interruption = Signal;
  if (Child != 0 && Info->si_code != SI_KERNEL)
    kill(Child, Signal);
}

void catchInterruptions() {
  struct sigaction Action{};
  Action.sa_sigaction = onSignal;
  Action.sa_flags = SA_SIGINFO;
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction Before{};
    sigaction(Signal, nullptr, &Before);
    // As under `nohup`.
    if (Before.sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
  }
}

double secondsNow() { return 1e-9 * double(abi::now()); }

class RemoteLaunch final : public Subject {
public:
  RemoteLaunch(TuneChannel &Program, const abi::Offer &Launch)
      : Program(Program), Launch(Launch) {
    errs() << "gangway tune: " << nameOf(Launch) << ": "
           << Launch.Choices.size() << " schedules for " << Launch.Iterations
           << " iterations\n";
  }
  ~RemoteLaunch() override {
    if (IsTerminal)
      errs() << EraseLine;
  }

  std::optional<abi::Answer> run(abi::Order What) override {
    abi::Answer Got{};
    if (Interruption == 0 && Program.transfer(TuneChannel::Send, What) &&
        Program.transfer(TuneChannel::Receive, Got))
      return Got;
    return std::nullopt;
  }

  double now() override { return secondsNow(); }

  void showProgress(size_t Tried, double SpeedUp) override {
    const double Interval = IsTerminal ? 0.1 : 5;
    if (now() - Shown < Interval && Tried != Launch.Choices.size())
      return;
    Shown = now();
    errs() << formatv("{0}  tried {1} of {2} in {3:f1} s; best so far "
                      "{4:f2}x{5}",
                      IsTerminal ? EraseLine : "", Tried, Launch.Choices.size(),
                      Shown - Start, SpeedUp, IsTerminal ? "" : "\n");
  }

private:
  static constexpr const char *EraseLine = "\r\033[K";

  TuneChannel &Program;
  const abi::Offer &Launch;
  const bool IsTerminal = errs().is_displayed();
  const double Start = secondsNow();
  double Shown = Start;
};

class Session {
public:
  Session(const char *Name, std::optional<double> Budget)
      : Name(Name), Budget(Budget) {}

  Outcome run(int Listener) {
    constexpr int PollMilliseconds = 20;
    constexpr int BySignal = 128;
    int Status = 0;
    while (waitpid(Child, &Status, WNOHANG) == 0)
      if (pollfd Wanted{Listener, POLLIN, 0};
          poll(&Wanted, 1, PollMilliseconds) > 0)
        serve(TuneChannel(accept(Listener, nullptr, nullptr)));
    Child = 0;
    Result.Status =
        WIFSIGNALED(Status) ? BySignal + WTERMSIG(Status) : WEXITSTATUS(Status);
    Result.Interruption = Interruption;
    return Result;
  }

private:
  void serve(TuneChannel Program) {
    uint32_t Release = 0;
    TunedKernel New;
    if (Interruption != 0 || !Program.transfer(TuneChannel::Receive, Release))
      return;
    if (Release != abi::ThisRelease) {
      if (!std::exchange(HasRefused, true))
        errs() << "gangway tune: " << abi::askToCompileAgain(Name) << "\n";
      return;
    }
    if (!Program.transfer(TuneChannel::Receive, New.Launch))
      return;
    abi::Offer &Launch = New.Launch;
    Launch.File = tuning::oneLine(sys::path::filename(Launch.File));
    Launch.Function = tuning::oneLine(Launch.Function);
    // Other ranks, or later programs of a script, offer the same kernels.
    const auto Old = find_if(Result.Kernels, [&](const TunedKernel &K) {
      return K.Launch.Code == Launch.Code && K.Launch.File == Launch.File &&
             K.Launch.Function == Launch.Function && K.Launch.Gpu == Launch.Gpu;
    });
    const bool IsKnown = Old != Result.Kernels.end();
    if (IsKnown &&
        Launch.Iterations / abi::TunedSizeRatio < Old->Launch.Iterations)
      return;
    New.Found = searchLaunch(Program, Launch);
    if (IsKnown)
      *Old = std::move(New);
    else
      Result.Kernels.push_back(std::move(New));
  }

  Ranking searchLaunch(TuneChannel &Program, const abi::Offer &Launch) {
    Ranking Found;
    std::optional<double> Left = Budget;
    if (Left)
      *Left -= Result.SecondsSearched;
    if (Launch.Choices.empty()) {
      Found.Obstacle = Launch.Remark;
    } else if (Left && *Left <= 0) {
      Found.Obstacle = "the budget was spent; give a larger --budget";
    } else {
      const double Start = secondsNow();
      RemoteLaunch Remote(Program, Launch);
      Found = search(Remote, Launch.Choices, Left);
      Result.SecondsSearched += secondsNow() - Start;
    }
    return Found;
  }

  const char *Name;
  bool HasRefused = false;
  std::optional<double> Budget;
  Outcome Result;
};

} // namespace

Expected<Outcome> runSession(char **Command, std::optional<double> Budget) {
  catchInterruptions();
  SmallString<128> Folder;
  std::error_code Why = sys::fs::createUniqueDirectory("gangway-tune", Folder);
  if (!Why)
    Why = sys::fs::make_absolute(Folder);
  if (Why)
    return createStringError("cannot make a temporary folder: " +
                             Why.message());
  const std::string Path = (Folder + "/socket").str();
  // LLVM's functions do not remove sockets.
  const scope_exit Clean([&] {
    unlink(Path.c_str());
    rmdir(Folder.c_str());
  });

  const sockaddr_un Address = TuneChannel::addressOf(Path);
  const TuneChannel Listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (bind(Listener.socket(), reinterpret_cast<const sockaddr *>(&Address),
           sizeof Address) != 0 ||
      listen(Listener.socket(), SOMAXCONN) != 0)
    return createStringError("cannot listen at '" + Path +
                             "'; set TMPDIR to a short, local path");
  setenv(abi::TuneSocketVariable, Path.c_str(), 1);

  pid_t Started = 0;
  if (const int Failure =
          posix_spawnp(&Started, *Command, nullptr, nullptr, Command, environ))
    return createStringError("cannot run '" + Twine(*Command) +
                             "': " + std::strerror(Failure));
  Child = Started;
  return Session(*Command, Budget).run(Listener.socket());
}

std::string nameOf(const abi::Offer &Launch) {
  return formatv("{0}:{1} in {2}", Launch.File, Launch.Line, Launch.Function);
}

} // namespace gangway::tune
