#include "case.h"

#include <string.h>

static int inside(int index, int side) { return index >= 0 && index < side; }

// The matrix couples each point of a cube with its 26 neighbours.
int main(int argc, char **argv) {
  const int side = bench_start(argc, argv), n = side * side * side;
  int *start = bench_ints(n + 1, 0, 0), *column = bench_ints(27 * n, 0, 0);
  double *value = bench_doubles(27 * n, -1, -1);
  int entries = 0;
  for (int row = 0; row < n; row++) {
    const int i = row / side / side, j = row / side % side, k = row % side;
    for (int a = i - 1; a <= i + 1; a++)
      for (int b = j - 1; b <= j + 1; b++)
        for (int c = k - 1; c <= k + 1; c++)
          if (inside(a, side) && inside(b, side) && inside(c, side)) {
            column[entries] = (a * side + b) * side + c;
            if (column[entries] == row)
              value[entries] = 26;
            entries++;
          }
    start[row + 1] = entries;
  }

  double *x = bench_doubles(n, 0, 0), *r = bench_doubles(n, 1, 2);
  double *p = bench_doubles(n, 0, 0), *q = bench_doubles(n, 0, 0);
  memcpy(p, r, n * sizeof *p);
  run(n, start, column, value, x, r, p, q);
  bench_check_doubles(x, n);
  return bench_finish();
}
