#include "runtime/PageWatch.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <span>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace gangway::runtime {
namespace {

/// `UFFD_USER_MODE_ONLY`, with which Linux 5.11 and later ask for no privilege.
constexpr int UserModeOnly = 1;

/// It takes none of the program's signals.
bool startThread(void *(*Main)(void *), void *Argument) {
  sigset_t All;
  sigset_t Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pthread_t Thread;
  const bool HasStarted = pthread_create(&Thread, nullptr, Main, Argument) == 0;
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return HasStarted && pthread_detach(Thread) == 0;
}

Range goneIn(const uffd_msg &Event) {
  if (Event.event == UFFD_EVENT_REMAP)
    return Range::at(Event.arg.remap.from, Event.arg.remap.len);
  return {Event.arg.remove.start, Event.arg.remove.end};
}

} // namespace

bool PageWatch::open() {
  if (std::exchange(HasTried, true))
    return File >= 0;
  const auto Listen = [](void *Self) -> void * {
    static_cast<PageWatch *>(Self)->listen();
    return nullptr;
  };
  const auto React = [](void *Self) -> void * {
    auto &Watch = *static_cast<PageWatch *>(Self);
    for (uint32_t Seen = 0;; Watch.OnLoss()) {
      Watch.Losses.wait(Seen);
      Seen = Watch.Losses;
    }
  };
  File = static_cast<int>(
      syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | UserModeOnly));
  uffdio_api Wanted{UFFD_API,
                    UFFD_FEATURE_EVENT_UNMAP | UFFD_FEATURE_EVENT_REMOVE |
                        UFFD_FEATURE_EVENT_REMAP,
                    0};
  if (File >= 0 && (ioctl(File, UFFDIO_API, &Wanted) != 0 ||
                    !startThread(React, this) || !startThread(Listen, this)))
    close(std::exchange(File, -1));
  return File >= 0;
}

void PageWatch::noteLoss(Range Gone) {
  for (Watched &Each : std::span(Ranges.data(), NumRanges))
    Each.IsLost |= Each.Pages.overlaps(Gone);
  ++Losses;
  Losses.notify_one();
}

void PageWatch::listen() {
  while (true) {
    pollfd Source{File, POLLIN, 0};
    poll(&Source, 1, -1);
    const std::lock_guard Guard(Mutex);
    uffd_msg Event;
    if (read(File, &Event, sizeof Event) == sizeof Event) {
      noteLoss(goneIn(Event));
    } else if (errno != EAGAIN) {
      // The program has closed a file that was not its own.
      noteLoss({0, UINT64_MAX});
      return;
    }
  }
}

bool PageWatch::watch(Range Pages) {
  if (NumRanges == Ranges.size() || !open())
    return false;
  const std::lock_guard Guard(Mutex);
  // In this mode no access waits for us, since we protect no page.
  uffdio_register Request{
      {Pages.Begin, Pages.size()}, UFFDIO_REGISTER_MODE_WP, 0};
  if (ioctl(File, UFFDIO_REGISTER, &Request) != 0)
    return false;
  Ranges[NumRanges++] = {Pages};
  return true;
}

void PageWatch::forget(Range Pages) {
  const std::lock_guard Guard(Mutex);
  const std::span All(Ranges.data(), NumRanges);
  const auto Found = std::ranges::find(All, Pages, &Watched::Pages);
  if (Found == All.end())
    return;
  *Found = Ranges[--NumRanges];
  uffdio_range Request{Pages.Begin, Pages.size()};
  ioctl(File, UFFDIO_UNREGISTER, &Request);
}

std::vector<Range> PageWatch::findLost() {
  std::vector<Range> Lost;
  if (NumRanges == 0)
    return Lost;
  Mutex.lock();
  const bool HasLost = std::ranges::any_of(std::span(Ranges.data(), NumRanges),
                                           &Watched::IsLost);
  Mutex.unlock();
  if (!HasLost)
    return Lost;
  Lost.reserve(NumRanges);
  const std::lock_guard Guard(Mutex);
  for (const Watched &Each : std::span(Ranges.data(), NumRanges))
    if (Each.IsLost)
      Lost.push_back(Each.Pages);
  return Lost;
}

} // namespace gangway::runtime
