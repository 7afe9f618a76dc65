// Each way to read an old or unset value is reported once, at the read.
// RUN: %gwcc -acc -fsanitize=acc -O0 %s -o %t
// RUN: not %gangway check -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100 };
static volatile int sink;

static void fill(int *a, int value) {
#pragma acc parallel loop present(a[0:N])
  for (int i = 0; i < N; i++)
    a[i] = value;
}

static int sum(const int *values) {
  int total = 0;
#pragma acc parallel loop present(values[0:N]) reduction(+:total)
  for (int i = 0; i < N; i++)
    total += values[i];
  return total;
}

int main(void) {
  static int heat[N], copied[N], written[N], dropped[N], half[N], kept[N];
#pragma acc data copy(heat, copied, written, kept)
  {
    fill(heat, 1);
    // CHECK: :[[@LINE+3]]: error: the host reads 'heat', which the device has changed
    // CHECK-NEXT: :15: note: the device writes it here
    // CHECK-NEXT: :[[@LINE+1]]: note: add 'acc update self(heat)' before this line
    sink = heat[3] + heat[4];
    int buffer[N];
    fill(copied, 2);
    // CHECK: :[[@LINE+1]]: error: the host reads 'copied'
    memcpy(buffer, copied, sizeof buffer);
    fill(written, 3);
    // CHECK: :[[@LINE+1]]: error: the host reads 'written'
    fwrite(written, sizeof *written, N, tmpfile());
    // The same value again is not stale, nor is what has been updated.
    fill(kept, 0);
    sink = kept[0];
    fill(kept, 4);
#pragma acc update self(kept[0:10])
    sink = kept[9];
    // CHECK: :22: error: the device reads 'values', which the host has changed
    // CHECK-NEXT: :[[@LINE+2]]: note: the host writes it here
    // CHECK-NEXT: :20: note: add 'acc update device(values[0:N])' before this line
    memset(kept, 1, 3);
    sink = sum(kept);
  }

#pragma acc data copyin(dropped)
  fill(dropped, 5);
  // CHECK: :[[@LINE+2]]: error: the host reads 'dropped', which the device changed and never copied back
  // CHECK: :[[@LINE-3]]: note: the data that this maps needs 'copy({{.*}})' or 'copyout({{.*}})'
  sink = dropped[0];

#pragma acc parallel loop copyout(half)
  for (int i = 0; i < N / 2; i++)
    half[i] = i;
  sink = half[N / 2 - 1];
  // CHECK: :[[@LINE+1]]: error: the host reads 'half', which was copied from the device, where nothing had set it
  sink = half[N / 2];

  int *weights = calloc(N, sizeof *weights);
  // CHECK: :22: error: the device reads 'values', which was never copied to it or set there
  // CHECK-NEXT: :[[@LINE+1]]: note: use 'copyin(weights[0:N])'
#pragma acc data create(weights[0:N])
  sink = sum(weights);

  struct { int count, *items; } list = {N, weights};
#pragma acc data copyin(list) copy(list.items[0:N])
  {
    list.count = 1;
    // The host reads a loop's bound for the kernel, from the device's copy.
#pragma acc parallel loop
    // CHECK: :[[@LINE+1]]: error: the device reads 'list.count', which the host has changed
    for (int i = 0; i < list.count; i++)
      list.items[i] = i;
  }

  static int unsent[N], mixed[N];
#pragma acc data copy(unsent, mixed)
  {
    fill(mixed, 7);
    unsent[0] = mixed[0] = 8;
  }
  // CHECK: :[[@LINE+1]]: error: the host reads 'unsent', which an older value from the device has overwritten
  sink = unsent[0];
  // CHECK: :[[@LINE+1]]: warning: the host reads 'mixed', which an older value
  sink = mixed[0];

  // Other memory at the same address starts afresh.
#pragma acc data copyin(weights[0:N])
  fill(weights, 6);
  free(weights);
  weights = calloc(N, sizeof *weights);
  sink = weights[0];
  // CHECK: gangway check: 9 errors
}
