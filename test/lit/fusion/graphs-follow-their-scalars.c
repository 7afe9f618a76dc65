// Small kernels whose scalar changes at each step still run as a graph.
// RUN: %gwcc %{gpu} %s -o %t -L%mock -lcuda
// RUN: %{run} GANGWAY_SPECIALIZE=off %t | FileCheck %s
//
// CHECK: right 1, graphs 1, changed 1
#include <stdio.h>

unsigned mockCalls(const char *);

enum { N = 40, STEPS = 600 };

static void shift(const int *from, int *to, int term, int on_device) {
#pragma acc parallel loop present(from, to) if(on_device) async(1)
  for (int i = 0; i < N; i++)
    to[i] = (3 * from[N - 1 - i] + term) % 10007;
}

static int iterate(int on_device) {
  int a[N] = {1, 2, 3}, b[N];
#pragma acc data copy(a) create(b) if(on_device)
  {
    for (int step = 0; step < STEPS; step++)
      shift(a, b, step, on_device), shift(b, a, 1, on_device);
#pragma acc wait
  }
  return a[0] + 3 * a[2];
}

int main(void) {
  const int is_right = iterate(1) == iterate(0);
  printf("right %d, graphs %d, changed %d\n", is_right, mockCalls("cuGraphLaunch") > 20,
         mockCalls("cuGraphExecKernelNodeSetParams") > STEPS / 2);
}
