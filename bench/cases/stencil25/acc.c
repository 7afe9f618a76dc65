#include "case.h"

#define U(z, y, x) now[((z) * ny + (y)) * nx + (x)]
#define RING(d)                                                                \
  (U(z, y, x - d) + U(z, y, x + d) + U(z, y - d, x) + U(z, y + d, x) +         \
   U(z - d, y, x) + U(z + d, y, x))

static void step(int nz, int ny, int nx, const float *now, float *before,
                 const float *speed) {
  const int size = nz * ny * nx;
#pragma acc parallel loop present(now[0:size], before[0:size], speed[0:size])
  for (int z = RADIUS; z < nz - RADIUS; z++) {
#pragma acc loop
    for (int y = RADIUS; y < ny - RADIUS; y++) {
#pragma acc loop
      for (int x = RADIUS; x < nx - RADIUS; x++) {
        const int at = (z * ny + y) * nx + x;
        const float laplacian = C0 * now[at] + C1 * RING(1) + C2 * RING(2) +
                                C3 * RING(3) + C4 * RING(4);
        before[at] = 2 * now[at] - before[at] + speed[at] * laplacian;
      }
    }
  }
}

void run(int nz, int ny, int nx, float *now, float *before,
         const float *speed) {
  const int size = nz * ny * nx;
#pragma acc data copy(now[0:size], before[0:size]) copyin(speed[0:size])
  for (int time = 0; bench_repeat(); time++) {
    if (time % 2 == 0)
      step(nz, ny, nx, now, before, speed);
    else
      step(nz, ny, nx, before, now, speed);
  }
}
