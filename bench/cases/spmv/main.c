#include "case.h"

// Rows have 4 to 123 entries, in order, at irregular steps around the diagonal.
enum { SHORTEST = 4, LONGEST = 124, WIDEST_STEP = 16 };

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  int *start = bench_ints(n + 1, SHORTEST, LONGEST);
  start[0] = 0;
  for (int row = 0; row < n; row++)
    start[row + 1] += start[row];

  int *column = bench_ints(start[n], 1, WIDEST_STEP);
  for (int row = 0; row < n; row++) {
    const int length = start[row + 1] - start[row];
    const int last_first = n - 1 - length * WIDEST_STEP;
    int at = row - length * WIDEST_STEP / 4;
    at = at > last_first ? last_first : at;
    at = at < 0 ? 0 : at;
    for (int k = start[row]; k < start[row + 1]; k++) {
      at += column[k];
      column[k] = at < n ? at : n - 1;
    }
  }

  double *value = bench_doubles(start[n], 1, 2);
  double *x = bench_doubles(n, 1, 2), *y = bench_doubles(n, -2, -1);
  run(n, start, column, value, x, y);
  bench_check_doubles(y, n);
  return bench_finish();
}
