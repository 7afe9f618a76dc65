// A kernel of each kind, chosen by KIND. CLAUSES go on its outermost loop.
#include <stdio.h>

#ifndef CLAUSES
#define CLAUSES
#endif

enum { L = 24, N = 18, M = 35 };
static float u[L][N][M], v[L][N][M];

int main(void) {
  for (int k = 0; k < L; k++)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        u[k][i][j] = (7 * k + 3 * i + j) % 13;
#if KIND == 1
  float *x = u[0][0], *y = v[0][0];
#pragma acc parallel loop copyin(x[0:3000]) copy(y[0:3000]) CLAUSES
  for (int i = 0; i < 3000; i++)
    y[i] += 2 * x[i];
#elif KIND == 2
#pragma acc kernels
#pragma acc loop CLAUSES
  for (int k = 1; k < L - 1; k++)
    for (int i = 1; i < 5; i++)
      for (int j = 1; j < M - 1; j++)
        v[k][i][j] += u[k - 1][i][j] + u[k + 1][i][j] + u[k][i][j - 1];
#elif KIND == 3
#pragma acc parallel loop CLAUSES
  for (int k = 2; k < L - 2; k++)
    for (int j = 0; j < M; j++)
      v[k][0][j] += u[k - 2][0][j] - u[k - 1][0][j] + u[k + 2][0][j];
#elif KIND == 4
#pragma acc parallel loop CLAUSES
  for (int k = 0; k < 3; k++) {
    const float *row = u[k][0];
    float sum = 0;
#pragma acc loop reduction(+:sum)
    for (int j = 0; j < N * M; j++)
      sum += row[j];
    v[k][0][0] += sum;
  }
#endif
  double sum = 0;
  for (int k = 0; k < L; k++)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        sum += v[k][i][j] * (k + i % 3 + j % 5);
  printf("sum %.0f\n", sum);
}
