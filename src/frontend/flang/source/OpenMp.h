#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_OPENMP_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_OPENMP_H

#include "frontend/flang/Translation.h"

#include <optional>

namespace gangway::fortran {

/// False if `respellOpenMp` would leave the prescanned text as it is.
bool needsRespelling(std::string_view Text);

/// Puts OpenACC's directives in place of OpenMP's for a device. Where a loop
/// has both, one goes. OpenMP's directives for the host stay for Flang.
///
/// Needs the statements of the source without any directives. Gives nothing
/// after an error.
std::optional<std::vector<Piece>>
respellOpenMp(Source &Text, const std::vector<Statement> &Statements);

/// For a file whose OpenMP is all left to Flang. Warns at the first `target`
/// that it runs on the host.
void warnOfTargetOnHost(Source &Text);

} // namespace gangway::fortran

#endif
