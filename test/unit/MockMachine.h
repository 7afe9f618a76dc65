/// What the files of the mock driver share.
#ifndef GANGWAY_TEST_UNIT_MOCKMACHINE_H
#define GANGWAY_TEST_UNIT_MOCKMACHINE_H

#include "MockCuda.h"

#include "runtime/devices/nvidia/Cuda.h"

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <mutex>

struct gangway::runtime::cuda::ContextTag {
  /// Changes with each reset.
  unsigned long long Id = 0;
  bool IsActive = false;
  bool ReachesPeer = false;
};

struct gangway::runtime::cuda::StreamTag {
  void add(std::function<void()> Work) {
    Pending.push_back(std::move(Work));
    ++Added;
  }
  void runUntil(uint64_t Count) {
    while (Added - Pending.size() < Count) {
      const std::function<void()> Work = std::move(Pending.front());
      Pending.pop_front();
      Work();
    }
  }
  void drain() { runUntil(Added); }

  std::deque<std::function<void()>> Pending;
  uint64_t Added = 0;
  Context Owner = nullptr;
  bool IsDestroyed = false;
};

namespace gangway::test {

using namespace runtime;
using namespace runtime::cuda;

inline int setting(const char *Variable, int Default) {
  const char *Value = std::getenv(Variable);
  return Value ? std::stoi(Value) : Default;
}

constexpr Result InvalidContext = 201;

struct Ranges : std::map<Address, uint64_t> {
  Range at(Address A) const {
    const auto After = upper_bound(A);
    if (After == begin())
      return {};
    const Range R =
        Range::at(std::prev(After)->first, std::prev(After)->second);
    return R.contains(A) ? R : Range();
  }
};

struct Machine : MockState {
  std::mutex Mutex;
  Ranges OnDevice;
  Ranges Pinned;
  Ranges Managed;
  std::deque<StreamTag> Streams;
  std::array<ContextTag, 2> Contexts;
  /// Of each allocation on a GPU.
  std::map<Address, Context> Owners;
};

inline Machine &machine() {
  static auto &Only = *new Machine;
  return Only;
}

inline thread_local Context Current;

template <typename Function> Result call(const char *Name, Function Work) {
  const std::lock_guard Guard(machine().Mutex);
  ++machine().Calls[Name];
  if (!Current)
    return InvalidContext;
  if (!Current->IsActive)
    return ContextDestroyed;
  Result Code = Success;
  if constexpr (std::is_void_v<decltype(Work())>)
    Work();
  else
    Code = Work();
  return machine().Fault ? machine().Fault : Code;
}

template <typename T, typename U> Result answer(T *To, U Value) {
  *To = Value;
  return Success;
}

/// For what CUDA leaves undefined.
inline void require(bool Holds, const char *Fault) {
  if (Holds)
    return;
  std::fprintf(stderr, "mock driver: %s\n", Fault);
  std::abort();
}

inline StreamTag &live(Stream S) {
  require(!S->IsDestroyed, "a destroyed stream is used");
  return *S;
}

/// Under MOCK_CUDA_CONCURRENT=0, the host faults on managed memory while it is
/// closed.
void setManagedOpen(bool IsOpen);

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
extern "C" {
#define GANGWAY_CUDA(Name, Symbol, Parameters) Result Symbol Parameters;
#include "runtime/devices/nvidia/Cuda.def"
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

} // namespace gangway::test

#endif
