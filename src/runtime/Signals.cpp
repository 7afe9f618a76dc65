#include "runtime/Signals.h"

#include "runtime/devices/Position.h"

#include <atomic>
#include <charconv>
#include <csignal>
#include <string_view>
#include <sys/mman.h>
#include <sys/uio.h>
#include <tuple>
#include <unistd.h>

namespace gangway::runtime {
namespace {

constinit std::atomic<const char *> LastFile;
constinit std::atomic<uint32_t> LastLine;
constinit std::atomic_flag HasSpoken;

/// Little else is safe in a handler.
void say(std::string_view File, uint32_t Line, std::string_view Text) {
  std::array<char, 16> Number = {':'};
  const char *End = std::to_chars(&Number[1], &Number.back(), Line).ptr;
  const auto PartOf = [](std::string_view Part) {
    return iovec{const_cast<char *>(Part.data()), Part.size()};
  };
  const std::array Parts = {PartOf(File), PartOf({Number.data(), End}),
                            PartOf(Text)};
  std::ignore = writev(STDERR_FILENO, Parts.data(), Parts.size());
}

const char *describeFault(int Signal) {
  if (Signal == SIGFPE)
    return ": error: this kernel divided an integer by zero, or met a "
           "floating-point exception that is trapped\n";
  if (Signal == SIGILL)
    return ": error: this kernel trapped, or was built for a newer CPU\n";
  if (Here.Type == acc_device_emulated)
    return ": error: this kernel overflowed a lane's stack, or gave a library "
           "a bad address\n";
  return ": error: this kernel used a bad address, or overflowed the stack\n"
         "note: ACC_DEVICE_TYPE=emulated finds the line of a bad access, and "
         "'ulimit -s' sets the stack's size\n";
}

void onSignal(int Signal) {
  // A handler that the program installed later may pass signals on. It may live
  // through Ctrl-C, but a fault would come again for ever.
  struct sigaction Current{};
  sigaction(Signal, nullptr, &Current);
  if (Signal == SIGINT && Current.sa_handler != onSignal)
    return;
  // The first thread to come here ends the process once it has spoken.
  while (HasSpoken.test_and_set())
    pause();
  if (const char *File = LastFile; Signal == SIGINT && File)
    say(File, LastLine,
        ": note: interrupted; this was the last directive to start\n");
  else if (Signal != SIGINT && Here.Kernel && Here.Kernel->Where.File)
    say(Here.Kernel->Where.File, Here.Kernel->Where.Line,
        describeFault(Signal));
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

} // namespace

void watchSignals() {
  struct sigaction Ours{};
  Ours.sa_handler = onSignal;
  Ours.sa_flags = SA_ONSTACK;
  sigaddset(&Ours.sa_mask, SIGINT);
  for (const int Signal : {SIGINT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction Current{};
    sigaction(Signal, nullptr, &Current);
    if (Current.sa_handler == SIG_DFL)
      sigaction(Signal, &Ours, nullptr);
  }
  reserveSignalStack();
}

void reserveSignalStack() {
  constexpr size_t Bytes = size_t{64} << 10;
  stack_t Stack{};
  sigaltstack(nullptr, &Stack);
  if (!(Stack.ss_flags & SS_DISABLE))
    return;
  Stack = {mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
           0, Bytes};
  if (Stack.ss_sp != MAP_FAILED)
    sigaltstack(&Stack, nullptr);
}

void noteDirective(const abi::Site &Where) {
  LastFile.store(Where.File, std::memory_order_relaxed);
  LastLine.store(Where.Line, std::memory_order_relaxed);
}

} // namespace gangway::runtime
