#include "solver.h"

#include "gas.h"

double stableStep(const Mesh &mesh, const double *u) {
  const int end = mesh.n + GHOSTS, width = mesh.width, cells = mesh.cells;
  double fastest = 0;
#pragma acc parallel loop collapse(2) present(u) reduction(max : fastest)
#pragma omp parallel for reduction(max : fastest)
  for (int j = GHOSTS; j < end; j++)
    for (int i = GHOSTS; i < end; i++)
      fastest = std::fmax(fastest, waveSpeed(u, cells, j * width + i));
  return CFL / fastest;
}

void advance(const Mesh &mesh, double keep, double dt, const double *start, const double *u,
             const double *fx, const double *fy, double *next) {
  const int end = mesh.n + GHOSTS, width = mesh.width, cells = mesh.cells;
#pragma acc parallel loop collapse(3) present(start, u, fx, fy, next)
#pragma omp parallel for collapse(2)
  for (int v = 0; v < VARIABLES; v++) {
    for (int j = GHOSTS; j < end; j++) {
      for (int i = GHOSTS; i < end; i++) {
        const int o = v * cells + j * width + i;
        const double outflow = fx[o + 1] - fx[o] + fy[o + width] - fy[o];
        next[o] = keep * start[o] + (1 - keep) * (u[o] - dt * outflow);
      }
    }
  }
}
