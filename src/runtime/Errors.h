#ifndef GANGWAY_RUNTIME_ERRORS_H
#define GANGWAY_RUNTIME_ERRORS_H

#include "abi/Abi.h"
#include "acc_prof.h"
#include "runtime/Format.h"

#include <string>

namespace gangway::runtime {

/// The site of a call to an API routine, which has no file and no line.
constexpr abi::Site routineSite(const char *Name,
                                abi::Construct Kind = abi::Construct::Wait) {
  return {nullptr, Name, 0, Kind};
}

/// `file:line`, or the name of an API routine.
std::string describe(const abi::Site &Where);

/// Prints an error, tells tools, and exits with status 1. `Where` may be null.
[[noreturn]] void fail(const abi::Site *Where, const std::string &Message,
                       acc_error_t Code = acc_error_other);

/// Like `fail`, but runs no exit handlers, which could free what other gangs
/// still use.
[[noreturn]] void failInKernel(const abi::Site *Where,
                               const std::string &Message);

/// Prints a warning. `Where` may be null.
void warn(const abi::Site *Where, const std::string &Message);

bool hasFailed();

/// Records that `exit` has been called, which must not happen twice.
void noteExiting();
bool isExiting();

/// Ends the process if it has failed. Exit handlers can call the runtime,
/// whose locks the failed call still holds.
void stopIfFailed();

} // namespace gangway::runtime

#endif
