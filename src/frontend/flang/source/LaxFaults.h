/// Lax Fortran that shows only once names have types.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_LAXFAULTS_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_LAXFAULTS_H

#include "frontend/flang/Translation.h"

namespace gangway::fortran {

/// An error of Flang's semantic checks.
struct Fault {
  std::string_view Place;
  std::string Message;
};

/// The text without those faults that nvfortran takes, each with a warning; or
/// nothing if there is none. They are logicals that `==` or `/=` compares, and
/// a type given again to a routine of the `openacc` module. One fault may hide
/// another, so the text needs checking again.
std::vector<Piece> forgiveFaults(Source &Text, std::vector<Fault> Faults);

} // namespace gangway::fortran

#endif
