/// The tools that listen to the runtime, and their callbacks.
#ifndef GANGWAY_RUNTIME_EVENTS_TOOLS_H
#define GANGWAY_RUNTIME_EVENTS_TOOLS_H

#include "abi/Watch.h"
#include "acc_prof.h"

#include <atomic>

namespace gangway::runtime {

/// A bit for each event that has a callback, and bit 0 if there is a watcher.
inline constinit std::atomic<uint32_t> Interest;

/// All that an event costs when no tool is there.
inline bool hasTools() {
  return __builtin_expect(Interest.load(std::memory_order_relaxed) != 0, 0);
}
inline bool hasCallback(acc_event_t Event) {
  return (Interest.load(std::memory_order_relaxed) >> Event & 1) != 0;
}
inline bool hasWatcher() { return hasCallback(acc_ev_none); }

/// Whether some callback expects each directive to do just what it says.
inline constinit std::atomic<bool> ToolsNeedEachAlone;

/// Starts the tools that the program holds, preloads or names in
/// `ACC_PROFLIB`, and `NV_ACC_TIME`. Only the first call does anything.
void loadTools();
/// No event follows.
void dismissTools();

void registerCallback(acc_event_t Event, acc_callback Call, acc_register_t How);
void unregisterCallback(acc_event_t Event, acc_callback Call,
                        acc_register_t How);
acc_query_fn lookUp(const char *Name);
void addWatcher(const abi::Watcher *W);

void runCallbacks(acc_prof_info &Common, acc_event_info &Details,
                  acc_api_info &Api);
void reportWork(const abi::Work &W);
/// Tells watchers of the modules, if there are new ones.
void reportModules();

} // namespace gangway::runtime

#endif
