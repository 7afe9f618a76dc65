/// Says in OpenACC what an OpenMP directive for a device asks for, so that one
/// planner, runtime and present table serve both.
///
///   target teams distribute parallel for map(to: a[0:n]) reduction(+: s)
///     =>  parallel loop copyin(a[0:n]) reduction(+: s)
///
/// Teams are gangs, and a team's threads its lanes. `nowait` may run its task
/// at once, so it does. What has no twin is a fault.
#ifndef GANGWAY_FRONTEND_OPENMP_RESPELL_H
#define GANGWAY_FRONTEND_OPENMP_RESPELL_H

#include "frontend/openmp/Syntax.h"

#include <optional>
#include <string>
#include <vector>

namespace gangway::openmp {

/// What a front end does with OpenMP's directives.
struct Mode {
  /// `-mp=gpu`.
  bool Offloads = false;
  /// Without `-acc`, OpenACC's own directives are comments.
  bool IgnoresOpenAcc = false;
  bool IsManaged = false;
};

/// Who runs the code around a directive.
enum class Scope : uint8_t {
  Host,
  /// One thread on the device.
  Target,
  /// The first thread of each team.
  Teams,
  /// The threads that share a loop's iterations.
  Loop,
};

/// A part of an OpenACC directive. If `Text` is null, it is the user's text at
/// `Place`. Otherwise it is `Text`, and errors in it are reported at `Place`.
struct Part {
  llvm::StringRef Place;
  const char *Text = nullptr;
};

/// An OpenACC directive without its sentinel. The first part is its name.
using Line = std::vector<Part>;

struct Fault {
  llvm::StringRef Place;
  std::string Message;
};

struct Respelling {
  /// Outermost first.
  std::vector<Line> Lines;
  /// Who runs the code inside the construct.
  Scope Inside = Scope::Host;
  std::optional<Fault> Refused;
};

/// Needs a directive that is not for the host. `declare target` is left to the
/// front ends, which know what its names are.
Respelling respell(const Directive &D, Scope Around, const Mode &How);

/// A `target` and the `teams` directly inside it, as one combined directive.
Directive combine(const Directive &Target, const Directive &Teams);

/// Whether `Inner`, the first thing in `Outer`, is to be combined with it.
bool combines(const Directive &Outer, const Directive &Inner);

/// Whether the directive is dropped if an OpenACC compute construct follows it
/// directly, since the two then say the same thing.
bool givesWay(const Directive &D);

/// Whether the directive is left to Clang or Flang. `InRegion` says whether it
/// stands in code for the device.
bool isForHost(const Directive &D, bool InRegion, const Mode &How);

/// Whether the directive has no statements of its own.
bool standsAlone(const Directive &D);

/// Said once for a file, at a directive that moves data.
constexpr llvm::StringLiteral MovesNothing =
    "OpenMP's 'target' moves no data without -mp=gpu";

/// Said once for a file that is built with `-mp` alone.
constexpr llvm::StringLiteral RunsOnHost =
    "OpenMP's 'target' runs on the host without -mp=gpu";

} // namespace gangway::openmp

#endif
