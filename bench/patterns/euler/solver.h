// The stages of a step. An array holds one variable after another, with ghost cells.
#include "case.h"

struct Mesh {
  int n, width, cells;
};

void reflectAtWalls(const Mesh &mesh, double *u);
void findPrimitives(const Mesh &mesh, const double *u, double *w);
void findFluxes(const Mesh &mesh, const double *w, double *fx, double *fy);
double stableStep(const Mesh &mesh, const double *u);
// Sets `next` to `keep` of `start`, and the rest of `u` after a step of `dt`.
void advance(const Mesh &mesh, double keep, double dt, const double *start, const double *u,
             const double *fx, const double *fy, double *next);
