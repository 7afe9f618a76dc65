#include "case.h"

#include <math.h>

void run(int n, float dt, const float *mass, float *x, float *y, float *z,
         float *vx, float *vy, float *vz) {
#pragma acc data copyin(mass[0:n]) copy(x[0:n], y[0:n], z[0:n]) \
    copy(vx[0:n], vy[0:n], vz[0:n])
  while (bench_repeat()) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      float ax = 0, ay = 0, az = 0;
#pragma acc loop reduction(+:ax, ay, az)
      for (int j = 0; j < n; j++) {
        const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        const float inverse =
            1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        const float pull = mass[j] * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
      }
      vx[i] += dt * ax;
      vy[i] += dt * ay;
      vz[i] += dt * az;
    }
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      x[i] += dt * vx[i];
      y[i] += dt * vy[i];
      z[i] += dt * vz[i];
    }
  }
}
