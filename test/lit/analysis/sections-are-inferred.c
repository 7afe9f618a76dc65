// Only what is read goes in, and only what is all written skips that.
// RUN: %gwcc -acc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s

void stencil(int n, const double *in, double *out, double *some, const int *index, const double *table) {
  // CHECK-DAG: Generating implicit copyin(in[:n]) [if not already present]
  // CHECK-DAG: Generating implicit copyout(out[1:n-2])
  // CHECK-DAG: Generating implicit copy(some[1:n-2])
  // CHECK-DAG: Generating implicit present(table[:]) [its size is not known]
#pragma acc parallel loop
  for (int i = 1; i < n - 1; i++) {
    out[i] = in[i - 1] + in[i + 1];
    if (in[i] > 0)
      some[i] = table[index[i]];
  }
}

void rows(int n, int m, double a[n][m], double padded[][m + 1]) {
  // CHECK-DAG: Generating implicit copy(a[:{{m\*n|n\*m}}])
  // CHECK-DAG: Generating implicit copyin(padded[:(m + 1)*n+m-(m + 1)])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] = padded[i][j];
}
