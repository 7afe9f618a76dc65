// RUN: %gwcc -acc -O2 -gpu=cc90 -mllvm -gangway-print=ptx -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s

// A light nest has neither a bound, which would make `ptxas` spill, nor a
// signal at its end, which would take registers.
// CHECK: .entry light_{{[0-9]+}}_gpu_{{[0-9a-f]+}}(
// CHECK-NOT: {{\.maxntid|bar\.sync}}
// CHECK: ret;
void light(int n, int m, const double *x, double *y) {
#pragma acc parallel loop collapse(2) default(present)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i * m + j] = x[i * m + j] - x[(i - 1) * m + j];
}

// A large gang could not start with as many registers as `ptxas` likes.
// CHECK: .entry wide_
// CHECK: .maxntid 1024
void wide(int n, double *x) {
#pragma acc parallel loop vector_length(1024) default(present)
  for (int i = 0; i < n; i++)
    x[i] *= 2;
}
