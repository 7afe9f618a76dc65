// A link of the chain. Two files take turns, so no call is inlined early.
#include "arrays.h"

#define DEFINE_LINK(name, next)                                                \
  _Pragma("acc routine vector") long next(int seed);                           \
  _Pragma("acc routine vector") long name(int seed) {                          \
    long values[LINK];                                                         \
    _Pragma("acc loop vector") for (int k = 0; k < LINK; k++) values[k] =      \
        seed + k;                                                              \
    long sum = next(seed + 1);                                                 \
    _Pragma("acc loop vector reduction(+ : sum)") for (int k = 0; k < LINK;    \
                                                       k++) sum +=             \
        values[LINK - 1 - k];                                                  \
    return sum;                                                                \
  }
