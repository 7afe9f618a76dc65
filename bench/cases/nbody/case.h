// One step of n bodies under gravity, in floats: the forces between all pairs
// change the velocities, and then the bodies move.
#include "bench.h"

// Added to each squared distance, so that close pairs stay finite.
#define SOFTENING 0.01f

BENCH_VERSION void run(int n, float dt, const float *mass, float *x, float *y,
                       float *z, float *vx, float *vy, float *vz);
