// Which loops get the gangs and the lanes.
// RUN: %gwcc -acc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s

void unit_stride_outside(int n, double a[n][n]) {
#pragma acc kernels copyout(a[0 : n][0 : n])
  // CHECK: [[@LINE+1]], #pragma acc loop {{.*}}threadIdx.x
  for (int col = 0; col < n; ++col)
    for (int row = 0; row < n; ++row)
      a[row][col] = 0;
}

void row_sums(int n, double a[n][n], double *sums) {
#pragma acc parallel loop
  // CHECK: [[@LINE+1]], #pragma acc loop gang
  for (int i = 0; i < n; i++) {
    double sum = 0;
    // CHECK: [[@LINE+2]], #pragma acc loop vector
    // CHECK-NEXT: Generating implicit reduction(+:sum)
    for (int j = 0; j < n; j++)
      sum += a[i][j];
    sums[i] = sum;
  }
}

void running_value(int n, double a[n][n]) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    double x = 0;
    // CHECK: [[@LINE+3]], #pragma acc loop seq
    // CHECK: [[@LINE+2]], Loop carried scalar dependence for x
#pragma acc loop
    for (int j = 0; j < n; j++)
      a[i][j] = x = x / 2 + a[i][j];
  }
}
