// No kernel here can be run twice without changing the answer.
#include <stdio.h>
#include <stdlib.h>

#ifndef CLAUSES
#define CLAUSES
#endif
#ifndef WEIGHT
#define WEIGHT 1
#endif

static double relax(int n, int m, const double *u, double *v) {
  double total = 0;
#pragma acc parallel loop present(u, v) reduction(+:total) CLAUSES
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++) {
      v[i * m + j] += u[(i - 1) * m + j] + WEIGHT * u[(i + 1) * m + j];
      total += v[i * m + j] / 7;
    }
  return total;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 20, m = 40;
  double *u = malloc(n * m * sizeof *u), *v = malloc(n * m * sizeof *v);
  for (int i = 0; i < n * m; i++)
    u[i] = v[i] = i % 11;
  double total = 0, sum = 0;
#pragma acc data copyin(u[0:n * m]) copy(v[0:n * m])
  for (int step = 0; step < 3; step++)
    total += relax(n, m, u, v);
  for (int i = 0; i < n * m; i++)
    sum += v[i] * (i % 5);
  printf("total %.3f, sum %.0f\n", total, sum);
  return argc > 2 ? atoi(argv[2]) : 0;
}
