// One step of the acoustic wave equation on nz x ny x nx floats, with an
// eighth-order Laplacian: a star of radius 4. The step overwrites `before`, and
// then the two fields change places. `speed` is (velocity * dt / dx)^2.
#include "bench.h"

enum { RADIUS = 4 };

// The weights at each distance from the centre.
#define C0 (-205.0f / 72 * 3)
#define C1 (8.0f / 5)
#define C2 (-1.0f / 5)
#define C3 (8.0f / 315)
#define C4 (-1.0f / 560)

BENCH_VERSION void run(int nz, int ny, int nx, float *now, float *before,
                       const float *speed);
