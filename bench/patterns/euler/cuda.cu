#include "case.h"
#include "steps.cuh"

#include "gas.h"

// Mirrors the lines from `first` to `end`, which are `across` apart and run `along`.
__global__ void reflect(int n, double *u, int first, int end, int across, int along, int odd) {
  const int width = n + 2 * GHOSTS, t = inner() + first, v = outer();
  if (t >= end)
    return;
  const double sign = v == odd ? -1 : 1;
  double *line = u + v * width * width + t * across;
  UNROLLED (int g = 0; g < GHOSTS; g++) {
    line[(GHOSTS - 1 - g) * along] = sign * line[(GHOSTS + g) * along];
    line[(n + GHOSTS + g) * along] = sign * line[(n + GHOSTS - 1 - g) * along];
  }
}

__global__ void primitives(int width, In u, Out w) {
  if (inner() < width && middle() < width)
    toPrimitives(u, w, width * width, middle() * width + inner());
}

template <bool AlongX> __global__ void fluxes(int n, In w, Out flux) {
  const int width = n + 2 * GHOSTS, o = (middle() + GHOSTS) * width + inner() + GHOSTS;
  if (inner() < n + AlongX && middle() < n + !AlongX)
    faceFlux(w, flux, width * width, o, AlongX ? 1 : width, AlongX ? VX : VY, AlongX ? VY : VX);
}

__global__ void fastestWave(int n, In u, Total fastest) {
  const int width = n + 2 * GHOSTS, o = (middle() + GHOSTS) * width + inner() + GHOSTS;
  fastest.raise(inner() < n && middle() < n ? waveSpeed(u, width * width, o) : 0);
}

__global__ void advance(int n, double keep, double dt, const double *start, const double *u,
                        In fx, In fy, double *next) {
  const int width = n + 2 * GHOSTS;
  const int o = (outer() * width + middle() + GHOSTS) * width + inner() + GHOSTS;
  if (inner() < n && middle() < n) {
    const double outflow = fx[o + 1] - fx[o] + fy[o + width] - fy[o];
    next[o] = keep * start[o] + (1 - keep) * (u[o] - dt * outflow);
  }
}

double run(int n, double *state) {
  const int width = n + 2 * GHOSTS, count = VARIABLES * width * width;
  const auto field = [&] { return allocate<double>(count); };
  double *u = upload(state, count), *u1 = field(), *u2 = field();
  double *w = field(), *fx = field(), *fy = field();
  const auto stage = [&](double keep, double dt, double *from, double *to) {
    launch(reflect, dim3(n, 1, VARIABLES), n, from, GHOSTS, n + GHOSTS, width, 1, MX);
    launch(reflect, dim3(width, 1, VARIABLES), n, from, 0, width, 1, width, MY);
    launch(primitives, dim3(width, width), width, from, w);
    launch(fluxes<true>, dim3(n + 1, n), n, w, fx);
    launch(fluxes<false>, dim3(n, n + 1), n, w, fy);
    launch(advance, dim3(n, n, VARIABLES), n, keep, dt, u, from, fx, fy, to);
  };
  const Total fastest;
  double time = 0;
  while (bench_repeat()) {
    for (int s = 0; s < 2; s++) {
      fastest.clear();
      launch(fastestWave, dim3(n, n), n, u, fastest);
      const double dt = CFL / fastest.read();
      stage(0, dt, u, u1);
      stage(0.75, dt, u1, u2);
      stage(1.0 / 3, dt, u2, u);
      time += dt;
    }
    await();
  }
  download(state, u, count);
  return time;
}
