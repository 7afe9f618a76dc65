// The reduction makes the mapping of its variable needless. If the variable is
// present, the result still goes to the device's copy.
// RUN: %gwcc -mp=gpu %s -o %t
// RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=2 %t 2>&1 | FileCheck %s --implicit-check-not=variable=sum
// CHECK: 4951 99 1 4951
#include <stdio.h>

int main(void) {
  int sum = 1, kept = 1, a[100];
#pragma omp target enter data map(to : kept)
#pragma omp target teams loop map(tofrom : sum, a, kept) reduction(+ : sum, kept)
  for (int i = 0; i < 100; ++i) {
    sum += a[i] = i;
    kept += i;
  }
  const int before = kept;
#pragma omp target exit data map(from : kept)
  printf("%d %d %d %d\n", sum, a[99], before, kept);
}
