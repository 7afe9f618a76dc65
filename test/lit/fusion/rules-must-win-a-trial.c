// By default the helper chooses by its estimates, with tiles of real size. A later
// run finds its rules in the cache, and times each against its launches. On the
// mock driver, every launch takes a millisecond.
// RUN: rm -rf %t.cache && %gwcc %{gpu} %s -o %t
// RUN: %{run} MOCK_CUDA_RUNS=0 GANGWAY_SPECIALIZE=wait %t 1000 600
// RUN: %{run} MOCK_CUDA_RUNS=0 NV_ACC_NOTIFY=1 %t 1000 600 2>&1 | FileCheck %s
// RUN: %{run} MOCK_CUDA_RUNS=0 GANGWAY_SPECIALIZE=wait %t 600 600
// RUN: %{run} GANGWAY_SPECIALIZE=off %t 600 72 > %t.cold
// RUN: %{run} NV_ACC_NOTIFY=1 %t 600 72 > %t.warm 2> %t.log
// RUN: grep -q by=halo-fusion %t.log
// RUN: diff %t.cold %t.warm
//
// CHECK: fuse {{.*}} by=halo-fusion
// CHECK: trial {{.*}} apart=[[#]].0us fused=
// CHECK: fuse {{.*}} by=halo-fusion
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int n = atoi(argv[1]), steps = atoi(argv[argc - 1]);
  float *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b);
  for (int i = 0; i < n * n; i++)
    a[i] = i % 17;
#pragma acc data copy(a[0:n * n], b[0:n * n])
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop collapse(2)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        b[j * n + i] = 0.3f * a[j * n + i - 1] + 0.4f * a[j * n + i + n] + 0.3f * a[j * n + i];
    float *old = a;
    a = b, b = old;
    if (step % 24 == 23) {
#pragma acc wait
    }
  }
  double sum = 0;
  for (int i = 0; i < n * n; i++)
    sum += (double)a[i] * (i % 7) + b[i];
  printf("%a\n", sum);
}
