/// Lax Fortran that shows only once names have types.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_LAXFAULTS_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_LAXFAULTS_H

#include "frontend/flang/Translation.h"

namespace gangway::fortran {

/// An error of Flang's semantic checks.
struct Fault {
  std::string_view Place;
  std::string Message;
  /// The name of the variable that `Place` starts with, in its declaration.
  /// May be empty.
  std::string_view Declaration;
};

/// The text without those faults that nvfortran takes, each with a warning; or
/// nothing if there is none. `docs/fortran.md` lists them. One fault may hide
/// another, so the text needs checking again.
std::vector<Piece> forgiveFaults(Source &Text, std::vector<Fault> Faults);

/// Whether the fault is an expression that is passed to a `device` or `managed`
/// argument. nvfortran takes that, and `hlfir/CudaData.h` carries it out.
bool passesExpressionToDevice(const Fault &Found);

} // namespace gangway::fortran

#endif
