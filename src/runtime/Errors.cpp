#include "runtime/Errors.h"

#include "runtime/Launcher.h"
#include "runtime/Selection.h"
#include "runtime/events/Events.h"
#include "runtime/mpi/Library.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

// Flang's runtime, if the program has it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void *_FortranAioBeginFlush(int Unit, const char *File, int Line);
[[gnu::weak]] int _FortranAioEndIoStatement(void *Statement);
}
// NOLINTEND(readability-identifier-naming)

namespace gangway::runtime {
namespace {

std::atomic<bool> Failed;
std::atomic<bool> Exiting;

[[noreturn]] void stopNow() {
  std::fflush(nullptr);
  std::_Exit(1);
}

/// This thread may hold locks that the work needs, so another does it, and this
/// one waits only briefly.
void attempt(void *(*Work)(void *)) {
  const timespec Deadline{std::time(nullptr) + 2, 0};
  pthread_t Thread;
  if (pthread_create(&Thread, nullptr, Work, nullptr) == 0)
    pthread_timedjoin_np(Thread, nullptr, &Deadline);
}

/// Flang buffers its output apart from C's. The fault may have come in the
/// middle of a `print`, which holds the unit's lock.
void flushFortranOutput() {
  if (!_FortranAioBeginFlush || !_FortranAioEndIoStatement)
    return;
  attempt([](void *) -> void * {
    constexpr int OutputUnit = 6;
    _FortranAioEndIoStatement(_FortranAioBeginFlush(OutputUnit, nullptr, 0));
    return nullptr;
  });
}

std::string describeRank() {
  if (!placement())
    return "";
  const std::string Device = describeCurrentDevice();
  return format("rank %d%s%s: ", placement()->Rank, Device.empty() ? "" : ", ",
                Device.c_str());
}

/// MPICH's launcher drops what it has not read when a rank aborts.
void awaitReader(int Pipe) {
  constexpr int MostMilliseconds = 1000;
  struct stat Kind{};
  if (fstat(Pipe, &Kind) != 0 || !S_ISFIFO(Kind.st_mode))
    return;
  int Unread = 0;
  for (int Waited = 0; Waited < MostMilliseconds &&
                       ioctl(Pipe, FIONREAD, &Unread) == 0 && Unread != 0;
       ++Waited)
    usleep(1000);
}

/// Other ranks would wait for this one, and not every launcher ends them. No
/// exit handler runs, since one that calls `MPI_Finalize` would wait for them.
void endJob() {
  if (!placement() || !mpi::isRunning())
    return;
  flushFortranOutput();
  std::fflush(nullptr);
  awaitReader(STDOUT_FILENO);
  awaitReader(STDERR_FILENO);
  attempt([](void *) -> void * {
    mpi::abortJob();
    return nullptr;
  });
  stopNow();
}

/// Many threads may meet the same fault, and only the first reports it.
bool reportFirst(const abi::Site *Where, const std::string &Message,
                 acc_error_t Code) {
  // A tool's callback may fail too.
  static std::recursive_mutex Mutex;
  const std::lock_guard Guard(Mutex);
  if (Failed)
    return false;
  std::fflush(stdout);
  std::fprintf(stderr, "%s: error: %s%s\n",
               Where ? describe(*Where).c_str() : "gangway",
               describeRank().c_str(), Message.c_str());
  Failed = true;
  signalError(Where, Code, Message.c_str());
  endJob();
  return true;
}

} // namespace

std::string describe(const abi::Site &Where) {
  if (Where.File)
    return format("%s:%u", Where.File, Where.Line);
  return Where.Function ? Where.Function : "gangway";
}

void fail(const abi::Site *Where, const std::string &Message,
          acc_error_t Code) {
  if (reportFirst(Where, Message, Code) && !Exiting)
    std::exit(1);
  stopNow();
}

void failInKernel(const abi::Site *Where, const std::string &Message) {
  flushFortranOutput();
  reportFirst(Where, Message, acc_error_execution);
  stopNow();
}

void warn(const abi::Site *Where, const std::string &Message) {
  std::fprintf(stderr, "%s: warning: %s\n",
               Where ? describe(*Where).c_str() : "gangway", Message.c_str());
}

bool hasFailed() { return Failed.load(std::memory_order_relaxed); }

void noteExiting() { Exiting = true; }

bool isExiting() { return Exiting; }

void stopIfFailed() {
  if (hasFailed())
    stopNow();
}

} // namespace gangway::runtime
