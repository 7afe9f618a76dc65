#include "runtime/events/Tools.h"

#include "abi/Release.h"
#include "runtime/Errors.h"
#include "runtime/Modules.h"
#include "runtime/Settings.h"
#include "runtime/events/Observer.h"
#include "runtime/events/TimeTable.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dlfcn.h>
#include <memory>
#include <mutex>

#pragma weak acc_register_library

namespace gangway::runtime {
namespace {

struct Callback {
  acc_callback Call;
  unsigned Registrations = 1;
  bool IsOn = true;
  bool FollowsOptimizations = false;
};

struct Listeners {
  std::array<std::vector<Callback>, acc_ev_last> Callbacks;
  /// That of `acc_ev_none` turns all events off.
  std::array<bool, acc_ev_last> IsOff{};
  std::vector<abi::Watcher> Watchers;
};

/// A change makes a new copy, so that callbacks run with no lock and may
/// themselves register.
class Registry {
public:
  static Registry &get() {
    static auto &Only = *new Registry;
    return Only;
  }
  std::shared_ptr<const Listeners> read() {
    const std::lock_guard Guard(Mutex);
    return Current;
  }
  template <typename Function> void change(Function Edit) {
    const std::lock_guard Guard(Mutex);
    Listeners Next = *Current;
    Edit(Next);
    uint32_t Bits = Next.Watchers.empty() ? 0 : 1;
    bool NeedsEachAlone = false;
    for (unsigned Event = 1; Event < acc_ev_last; ++Event) {
      if (Next.IsOff[acc_ev_none] || Next.IsOff[Event])
        continue;
      for (const Callback &Each : Next.Callbacks[Event]) {
        Bits |= 1U << Event;
        NeedsEachAlone |= !Each.FollowsOptimizations;
      }
    }
    ToolsNeedEachAlone = NeedsEachAlone;
    Current = std::make_shared<const Listeners>(std::move(Next));
    Interest = Bits;
  }

private:
  std::mutex Mutex;
  std::shared_ptr<const Listeners> Current = std::make_shared<Listeners>();
};

constinit thread_local bool IsThreadOff = false;
constinit std::atomic<uint64_t> ReportedModules;

void edit(std::vector<Callback> &List, acc_callback Call, acc_register_t How,
          bool On) {
  const auto Found = std::ranges::find(List, Call, &Callback::Call);
  if (Found == List.end()) {
    if (How == acc_reg && On)
      List.push_back({Call});
  } else if (How == acc_toggle) {
    Found->IsOn = On;
  } else if (On) {
    ++Found->Registrations;
  } else if (--Found->Registrations == 0) {
    List.erase(Found);
  }
}

void set(acc_event_t Event, acc_callback Call, acc_register_t How, bool On) {
  const auto Number = static_cast<unsigned>(Event);
  const bool IsGeneral = Event == acc_ev_none;
  if (How == acc_toggle_per_thread && IsGeneral && !Call) {
    IsThreadOff = !On;
  } else if (How == acc_toggle && Number < acc_ev_last && !Call) {
    Registry::get().change([&](Listeners &L) { L.IsOff[Event] = !On; });
  } else if ((How == acc_reg || How == acc_toggle) && Number < acc_ev_last &&
             !IsGeneral && Call) {
    Registry::get().change(
        [&](Listeners &L) { edit(L.Callbacks[Event], Call, How, On); });
  } else {
    const abi::Site Where =
        routineSite(On ? "acc_prof_register" : "acc_prof_unregister");
    fail(&Where,
         format("event %d with %s callback has no meaning in mode %d",
                static_cast<int>(Event), Call ? "a" : "no",
                static_cast<int>(How)),
         acc_error_invalid_argument);
  }
}

void registerFollower(acc_event_t Event, acc_callback Call, acc_register_t) {
  Registry::get().change([&](Listeners &L) {
    L.Callbacks[Event].push_back({.Call = Call, .FollowsOptimizations = true});
  });
}

bool isEnd(acc_event_t Event) {
  return Event == acc_ev_device_init_end ||
         Event == acc_ev_device_shutdown_end ||
         (Event >= acc_ev_enter_data_end && Event <= acc_ev_wait_end &&
          Event % 2 == 1);
}

using ToolEntry = decltype(&acc_register_library);

ToolEntry entryOf(void *Library) {
  return reinterpret_cast<ToolEntry>(dlsym(Library, "acc_register_library"));
}

ToolEntry openTool(const std::string &Path) {
  void *Library = dlopen(Path.c_str(), RTLD_NOW);
  if (!Library)
    fail(nullptr, format("cannot load a tool in ACC_PROFLIB: %s", dlerror()));
  const ToolEntry Entry = entryOf(Library);
  if (!Entry)
    fail(nullptr, format("'%s' in ACC_PROFLIB has no acc_register_library",
                         Path.c_str()));
  return Entry;
}

} // namespace

void loadTools() {
  static std::atomic<bool> HasEnded;
  if (HasEnded)
    return;
  // A tool may call the runtime as it starts.
  static std::recursive_mutex Mutex;
  static bool HasBegun = false;
  const std::lock_guard Guard(Mutex);
  if (HasBegun)
    return;
  HasBegun = true;
  std::vector<ToolEntry> Started;
  const auto Start = [&](ToolEntry Entry) {
    if (!Entry || std::ranges::count(Started, Entry) != 0)
      return;
    Started.push_back(Entry);
    Entry(registerCallback, unregisterCallback, lookUp);
  };
  Start(&acc_register_library);
  Start(entryOf(RTLD_DEFAULT));
  for (const std::string &Path : toolLibraries())
    Start(openTool(Path));
  if (settings().PrintsTimes)
    startTimeTable();
  HasEnded = true;
}

void dismissTools() {
  Registry::get().change([](Listeners &L) { L = {}; });
}

void registerCallback(acc_event_t Event, acc_callback Call,
                      acc_register_t How) {
  set(Event, Call, How, true);
}

void unregisterCallback(acc_event_t Event, acc_callback Call,
                        acc_register_t How) {
  set(Event, Call, How, false);
}

acc_query_fn lookUp(const char *Name) {
  if (Name && std::strcmp(Name, abi::ReleaseName) == 0)
    return reinterpret_cast<acc_query_fn>(&__gw_release);
  if (Name && std::strcmp(Name, abi::WatchName) == 0)
    return reinterpret_cast<acc_query_fn>(&addWatcher);
  if (Name && std::strcmp(Name, abi::FollowName) == 0)
    return reinterpret_cast<acc_query_fn>(&registerFollower);
  if (Name && std::strcmp(Name, abi::ObserveName) == 0)
    return reinterpret_cast<acc_query_fn>(&observe);
  return nullptr;
}

void addWatcher(const abi::Watcher *W) {
  Registry::get().change([&](Listeners &L) { L.Watchers.push_back(*W); });
}

void runCallbacks(acc_prof_info &Common, acc_event_info &Details,
                  acc_api_info &Api) {
  const acc_event_t Event = Common.event_type;
  if (IsThreadOff)
    return;
  const auto All = Registry::get().read();
  const std::vector<Callback> &List = All->Callbacks[Event];
  for (size_t Index = 0; Index < List.size(); ++Index) {
    // Tools nest: the first to see a start is the last to see its end.
    const Callback &C = List[isEnd(Event) ? List.size() - 1 - Index : Index];
    if (C.IsOn)
      C.Call(&Common, &Details, &Api);
  }
}

void reportWork(const abi::Work &W) {
  const auto All = Registry::get().read();
  for (const abi::Watcher &To : All->Watchers)
    To.OnWork(&W);
}

void reportModules() {
  const uint64_t Version = modulesVersion();
  if (!hasWatcher() || ReportedModules.exchange(Version) == Version)
    return;
  const auto All = Registry::get().read();
  for (const abi::Module *M : allModules())
    for (const abi::Watcher &To : All->Watchers)
      if (To.OnModule)
        To.OnModule(M);
}

} // namespace gangway::runtime
