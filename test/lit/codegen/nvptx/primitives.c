// A kernel's primitives become instructions, and its read-only arrays go
// through the read-only cache.
// RUN: %gwcc -acc -gpu=cc80 -mllvm -gangway-print=ptx -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=.extern
// CHECK: .visible .entry
// CHECK-DAG: %tid.x
// CHECK-DAG: %ctaid.x
// CHECK-DAG: ld.global.nc
// CHECK-DAG: shfl.sync.down.b32
// CHECK-DAG: st.shared
// CHECK-DAG: bar.sync
double total(int n, const double *restrict x) {
  double sum = 0;
#pragma acc parallel loop copyin(x[0:n]) reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += x[i];
  return sum;
}
