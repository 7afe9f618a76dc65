#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  const size_t cells = (size_t)(n + 2 * GHOSTS) * (n + 2 * GHOSTS);
  double *state = bench_doubles(VARIABLES * cells, 1, 1.2);
  for (size_t i = 0; i < cells; i++) {
    state[cells + i] -= 0.9;
    state[2 * cells + i] -= 1;
    state[3 * cells + i] += 1.5;
  }
  bench_check(run(n, state));
  bench_check_doubles(state, VARIABLES * cells);
  return bench_finish();
}
