#include "case.h"

#include <math.h>

void run(int n, float dt, const float *mass, float *x, float *y, float *z,
         float *vx, float *vy, float *vz) {
  while (bench_repeat()) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+:ax, ay, az)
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
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
      x[i] += dt * vx[i];
      y[i] += dt * vy[i];
      z[i] += dt * vz[i];
    }
  }
}
