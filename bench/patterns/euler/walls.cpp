#include "solver.h"

#include "gas.h"

void reflectAtWalls(const Mesh &mesh, double *u) {
  const int n = mesh.n, width = mesh.width, cells = mesh.cells;
#pragma acc parallel loop collapse(2) present(u)
#pragma omp parallel for
  for (int v = 0; v < VARIABLES; v++) {
    for (int j = GHOSTS; j < n + GHOSTS; j++) {
      const double sign = v == MX ? -1 : 1;
      double *row = u + v * cells + j * width;
      for (int g = 0; g < GHOSTS; g++) {
        row[GHOSTS - 1 - g] = sign * row[GHOSTS + g];
        row[n + GHOSTS + g] = sign * row[n + GHOSTS - 1 - g];
      }
    }
  }
#pragma acc parallel loop collapse(2) present(u)
#pragma omp parallel for
  for (int v = 0; v < VARIABLES; v++) {
    for (int i = 0; i < width; i++) {
      const double sign = v == MY ? -1 : 1;
      double *column = u + v * cells + i;
      for (int g = 0; g < GHOSTS; g++) {
        column[(GHOSTS - 1 - g) * width] = sign * column[(GHOSTS + g) * width];
        column[(n + GHOSTS + g) * width] = sign * column[(n + GHOSTS - 1 - g) * width];
      }
    }
  }
}
