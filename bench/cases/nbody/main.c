#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  float *mass = bench_floats(n, 1.0 / n, 2.0 / n), *place[3], *speed[3];
  for (int axis = 0; axis < 3; axis++) {
    place[axis] = bench_floats(n, 1, 2);
    speed[axis] = bench_floats(n, 0, 0);
  }
  run(n, 0.01f, mass, place[0], place[1], place[2], speed[0], speed[1],
      speed[2]);
  // The velocities themselves nearly cancel in a sum.
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < n; i++)
      speed[axis][i] *= speed[axis][i];
    bench_check_floats(place[axis], n);
    bench_check_floats(speed[axis], n);
  }
  return bench_finish();
}
