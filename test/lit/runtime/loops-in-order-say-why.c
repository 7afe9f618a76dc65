// An array that is passed twice, or has subscripts from memory, keeps its loop
// parallel. A large loop that does run in order says so, once.
// RUN: %gwcc -acc -O2 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env ACC_DEVICE_TYPE=emulated %t map 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env ACC_DEVICE_TYPE=host %t 2>&1 | FileCheck %s --check-prefix=HOST --implicit-check-not=warning
#include <stdio.h>
#include <stdlib.h>

// CHECK: parallel so far
void axpy(int n, double *z, double *x, double *y) {
#pragma acc kernels
  // CHECK: loops-in-order-say-why.c:[[@LINE+2]]: warning: this loop runs in order, which is slow, because 'x' and 'z' may overlap
  // CHECK-NEXT: note: if its iterations are independent, put '#pragma acc loop independent' before it
  for (int i = 0; i < n; i++)
    z[i] = 2 * x[i] + y[i];
}

void product(int n, double *y, double *x, int *row, int *column) {
#pragma acc kernels
  // CHECK: .c:[[@LINE+1]]: warning: {{.*}} because {{'x' and 'y'|'y' and 'x'}} may overlap
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = row[i]; k < row[i + 1]; k++)
      sum += x[column[k]];
    y[i] = sum + 1;
  }
}

void strided(int n, double *a, int stride) {
#pragma acc kernels
  // CHECK: .c:[[@LINE+1]]: warning: {{.*}} because with these sizes and strides
  for (int i = 0; i < n; i++)
    a[i * stride] += 1;
}

int main(int argc, char **argv) {
  enum { N = 20000 };
  double *x = calloc(N + 1, sizeof *x), *y = calloc(N + 1, sizeof *y);
  int *row = malloc((N + 1) * sizeof *row), *column = malloc(N * sizeof *column);
  for (int i = 0; i <= N; i++)
    row[i] = i;
  for (int i = 0; i < N; i++)
    column[i] = i > 0 ? i - 1 : N;
#pragma acc data copy(x[0 : N + 1], y[0 : N + 1], row[0 : N + 1], column[0 : N]) if (argc > 1)
  {
    product(N, y, x, row, column);
    axpy(N, y, x, y);
    axpy(N, y, y, y);
    axpy(3, x + 1, x, y);
    fputs("parallel so far\n", stderr);
    for (int again = 0; again < 2; again++) {
      axpy(N, x + 1, x, y);
      product(N, y, y, row, column);
      strided(N, y + N, 0);
    }
  }
  // HOST: right
  // CHECK: right
  if (x[2] == 4 && y[N - 1] == 2 * N && y[N] == 2 * N)
    fputs("right\n", stderr);
}
