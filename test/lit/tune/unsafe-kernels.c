// A schedule that changes results is rejected, and a launch that could not be
// undone is never repeated.
// RUN: rm -rf %t && mkdir %t && cd %t && %gwcc -acc %s -o program
// RUN: %gangway tune --full ./program 2> /dev/null | FileCheck %s
#include <openacc.h>
#include <stdio.h>

enum { N = 24, M = 40 };
static int a[N][M], *rows[N];

// CHECK: printed 1
// CHECK-NOT: printed
// CHECK: each added once

// What the sum loses depends on which terms meet.
// CHECK: in cancels: {{.*}} tried [[ALL:[0-9]+]] of [[ALL]]
// CHECK: Rejected {{[0-9]+}} that changed the results
static float cancels(void) {
  float sum = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      sum += i != 0 ? 1 : j == 0 ? 1e12f : j == 16 ? -1e12f : 0;
  return sum;
}

// CHECK: in takes_turns: not tuned, since its results differ
static void takes_turns(void) {
  static int ticket[N][M];
  int next = 0;
#pragma acc parallel loop collapse(2) copyout(ticket) copy(next)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
#pragma acc atomic capture
      ticket[i][j] = next++;
}

// CHECK: in prints: not tuned, since it prints
static void prints(void) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      if (++a[i][j] && i + j == 0)
        printf("printed %d\n", a[i][j]);
}

// CHECK: in has_sizes: not tuned, since its clauses fix its sizes
static void has_sizes(void) {
#pragma acc parallel loop collapse(2) vector_length(64)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      a[i][j]++;
}

// CHECK: in through_deviceptr: not tuned, since it writes through a 'deviceptr'
static void through_deviceptr(int *p) {
#pragma acc parallel loop collapse(2) deviceptr(p)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      p[i * M + j]++;
}

// CHECK: in through_rows: not tuned, since {{.*}} a pointer that it loads
static void through_rows(int **p) {
#pragma acc parallel loop collapse(2) copy(p[0:N][0:M])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      p[i][j]++;
}

// CHECK: in unmapped: not tuned, since it writes device memory that no data
static void unmapped(int *p) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      p[i * M + j]++;
}

// CHECK: in queued: {{.*}} tried
// CHECK-NOT: Rejected
static int queued(void) {
  int count = 0;
#pragma acc parallel loop collapse(2) reduction(+:count) async(1)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      count += ++a[i][j];
#pragma acc wait
  return count;
}

int main(void) {
  for (int i = 0; i < N; i++)
    rows[i] = a[i];
  volatile float unused = cancels();
  takes_turns();
#pragma acc data copy(a)
  {
    prints();
    has_sizes();
    through_deviceptr(acc_deviceptr(a));
  }
  through_rows(rows);
  int *block = acc_malloc(sizeof a);
  acc_memcpy_to_device(block, a, sizeof a);
  unmapped(block);
  acc_memcpy_from_device(a, block, sizeof a);
  if (queued() == 6 * N * M)
    puts("each added once");
}
