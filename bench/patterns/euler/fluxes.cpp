#include "solver.h"

#include "gas.h"

void findPrimitives(const Mesh &mesh, const double *u, double *w) {
  const int width = mesh.width, cells = mesh.cells;
#pragma acc parallel loop collapse(2) present(u, w)
#pragma omp parallel for
  for (int j = 0; j < width; j++)
    for (int i = 0; i < width; i++)
      toPrimitives(u, w, cells, j * width + i);
}

void findFluxes(const Mesh &mesh, const double *w, double *fx, double *fy) {
  const int end = mesh.n + GHOSTS, width = mesh.width, cells = mesh.cells;
#pragma acc parallel loop collapse(2) present(w, fx)
#pragma omp parallel for
  for (int j = GHOSTS; j < end; j++)
    for (int i = GHOSTS; i <= end; i++)
      faceFlux(w, fx, cells, j * width + i, 1, VX, VY);
#pragma acc parallel loop collapse(2) present(w, fy)
#pragma omp parallel for
  for (int j = GHOSTS; j <= end; j++)
    for (int i = GHOSTS; i < end; i++)
      faceFlux(w, fy, cells, j * width + i, width, VY, VX);
}
