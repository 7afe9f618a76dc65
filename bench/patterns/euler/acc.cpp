#include "solver.h"

#include <vector>

double run(int n, double *u) {
  const int width = n + 2 * GHOSTS, count = VARIABLES * width * width;
  const Mesh mesh = {n, width, width * width};
  std::vector<double> first(count), second(count), primitives(count), xs(count), ys(count);
  double *u1 = first.data(), *u2 = second.data(), *w = primitives.data();
  double *fx = xs.data(), *fy = ys.data();
  const auto stage = [&](double keep, double dt, double *from, double *to) {
    reflectAtWalls(mesh, from);
    findPrimitives(mesh, from, w);
    findFluxes(mesh, w, fx, fy);
    advance(mesh, keep, dt, u, from, fx, fy, to);
  };
  double time = 0;
#pragma acc data copy(u[0:count]) \
    create(u1[0:count], u2[0:count], w[0:count], fx[0:count], fy[0:count])
  while (bench_repeat()) {
    for (int s = 0; s < 2; s++) {
      const double dt = stableStep(mesh, u);
      stage(0, dt, u, u1);
      stage(0.75, dt, u1, u2);
      stage(1.0 / 3, dt, u2, u);
      time += dt;
    }
  }
  return time;
}
