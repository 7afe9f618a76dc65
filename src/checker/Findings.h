/// Prints each finding once, and leaves it for `gangway check`.
#ifndef GANGWAY_CHECKER_FINDINGS_H
#define GANGWAY_CHECKER_FINDINGS_H

#include "checker/Checker.h"
#include "runtime/Format.h"

#include <string>
#include <vector>

namespace gangway::checker {

/// A line of the user's source, by a number that fits in shadow memory. 0 is
/// the place that is not known.
using PlaceId = uint32_t;

PlaceId placeAt(const char *File, uint32_t Line);
PlaceId internSite(CheckSite &At);
/// For a site in a system header, that is the user's call.
inline PlaceId placeOf(CheckSite &At) {
  return At.Id != 0 ? At.Id : internSite(At);
}
/// Of the user's last call to a library on this thread.
PlaceId placeOfCaller();

struct Note {
  PlaceId Where;
  std::string Text;
};

struct Finding {
  bool IsError;
  const char *Rule;
  PlaceId Where;
  std::string Text;
  std::vector<Note> Notes = {};
};

enum class Mistake : uint8_t {
  StaleOnHost,
  StaleOnDevice,
  Unset,
  Race,
  MissingWait,
  EarlyRemoval,
  DeviceAddress,
  Freed,
  Inferred,
};

/// False if this has been asked before. One mistake shows at many accesses, so
/// callers name its cause.
bool isNewCause(Mistake Kind, PlaceId Cause, const std::string &Variable);

void report(const Finding &F);
/// For an error after which the program cannot go on.
[[noreturn]] void reportAndStop(const Finding &F);
/// For an error that the runtime has printed.
void record(const Finding &F);
bool hasStopped();

/// Tells `gangway check` that the program is checked.
void announce(const char *Folder);

using runtime::format;

} // namespace gangway::checker

#endif
