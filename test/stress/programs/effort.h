// STRESS_FULL=1 gives the programs of this folder their full sizes.
#include "check.h"

static inline long effort(long quick, long full) {
  return getenv("STRESS_FULL") ? full : quick;
}
