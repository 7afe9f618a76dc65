/// Carries out `abi/Tune.h`.
#ifndef GANGWAY_RUNTIME_TUNE_TUNING_H
#define GANGWAY_RUNTIME_TUNE_TUNING_H

#include "abi/Tune.h"
#include "runtime/Region.h"

namespace gangway::runtime {

const abi::Choice *chooseSchedule(Region &R, const abi::Tunable &T,
                                  int64_t Iterations, bool IsContained);
const abi::Choice *chooseAgain();

/// Gives true, and takes the outputs, if the launch that this thread has just
/// made is a trial that will be undone.
bool endsTrial(const abi::Launch &L);

} // namespace gangway::runtime

#endif
