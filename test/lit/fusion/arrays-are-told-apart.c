// RUN: rm -rf %t.cache && %gwcc %{gpu} %s -o %t
// RUN: %{run} MOCK_CUDA_GPUS=2 GANGWAY_SPECIALIZE=always NV_ACC_NOTIFY=1 %t 2>&1 \
// RUN:   | FileCheck %s
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

// The device address of a[0] is that of `own`, which lies just before a[n:n].
static void pointer_equals_base(int n) {
  int *a = calloc(2 * n, sizeof *a), *out = calloc(n, sizeof *out);
  int *own = acc_malloc(n * sizeof *own);
  acc_memcpy_to_device(own, out, n * sizeof *own);
#pragma acc data copy(a[n:n]) copy(out[0:n])
  for (int step = 0; step < 100; step++) {
#pragma acc parallel loop present(own[0:n], a[n:n])
    for (int i = 0; i < n; i++)
      own[i] = (a[n + i] + 3 * own[i] + i) % 1009;
#pragma acc parallel loop present(own[0:n], out[0:n])
    for (int i = 0; i < n; i++)
      out[i] = (5 * out[i] + own[n - 1 - i]) % 1009;
  }
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += out[i];
  // CHECK: sum 516997
  fprintf(stderr, "sum %ld\n", sum);
}

// Another GPU writes an element that no kernel touches, while a rule may have the
// array in its spare copy.
static void written_from_outside(int n) {
  int *a = calloc(n + 8, sizeof *a), *b = calloc(n + 8, sizeof *b), mark = 42, lost = 0;
  acc_set_device_num(1, acc_device_nvidia);
  acc_copyin(&mark, sizeof mark);
  acc_set_device_num(0, acc_device_nvidia);
  for (int round = 0; round < 12; round++) {
    a[n + 4] = 0;
#pragma acc data copy(a[0:n + 8], b[0:n + 8])
    {
      for (int step = 0; step < 48; step++) {
#pragma acc parallel loop async(1)
        for (int i = 1; i < n - 1; i++)
          b[i] = (a[i - 1] + a[i + 1] + i) % 1009;
#pragma acc parallel loop async(1)
        for (int i = 1; i < n - 1; i++)
          a[i] = (b[i - 1] + b[i + 1]) % 1009;
      }
      // Each test lets the mock driver run one more kernel.
      for (int tests = 0; tests < round; tests++)
        acc_async_test(1);
      acc_memcpy_d2d(a + n + 4, &mark, sizeof mark, 0, 1);
#pragma acc wait(1)
    }
    lost += a[n + 4] != mark;
  }
  // CHECK: by=halo-fusion
  // CHECK: lost 0
  fprintf(stderr, "lost %d\n", lost);
}

int main(void) {
  pointer_equals_base(1024);
  written_from_outside(200);
}
