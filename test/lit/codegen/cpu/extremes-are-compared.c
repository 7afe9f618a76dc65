// RUN: %gwcc -acc=multicore -O3 -mavx2 -S -emit-llvm %s -o - | FileCheck %s
#include <math.h>

// CHECK-LABEL: define {{.*}}.cpu(
// CHECK: [[X:%[0-9]+]] = load <4 x double>
// CHECK: [[WINS:%[0-9]+]] = fcmp ogt <4 x double> [[X]], [[MOST:%[0-9]+]]
// CHECK-NEXT: select <4 x i1> [[WINS]], <4 x double> [[X]], <4 x double> [[MOST]]
double largest(int n, const double *x) {
  double most = 0;
#pragma acc parallel loop reduction(max:most)
  for (int i = 0; i < n; i++)
    most = fmax(most, x[i]);
  return most;
}
