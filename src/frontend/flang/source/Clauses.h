#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_CLAUSES_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_CLAUSES_H

#include "frontend/flang/source/Syntax.h"
#include "region/ClauseRules.h"

namespace gangway::fortran {

/// The devices that the last `device_type` among these clauses selects.
Audience audienceAfter(llvm::ArrayRef<WrittenClause> Clauses);

/// Applies `device_type`, and reports clauses that are missing or in conflict.
bool checkClauses(Unit &U, WrittenDirective &D);

} // namespace gangway::fortran

#endif
