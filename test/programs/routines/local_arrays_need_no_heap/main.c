// The arrays of another file's routines, and those that only the device can
// size, come from neither the heap nor a lane's small stack.
// ENV: NV_ACC_CUDA_HEAPSIZE=1K
#include "arrays.h"
#include "check.h"

static long expected(long n, long seed) { return n * seed + n * (n - 1) / 2; }

int main(void) {
  enum { N = 70 };
  long sums[N];
  int lengths[N];
  for (int i = 0; i < N; i++)
    lengths[i] = 3 * noise(i);

#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    sums[i] = by_lane(lengths[i], i) + by_lane(3, i) + by_lane_fixed(i);
  CHECK_EACH(i, N,
             sums[i] ==
                 expected(lengths[i], i) + expected(3, i) + expected(FIXED, i));

#pragma acc parallel loop async
  for (int i = 0; i < N; i++)
    sums[i] = by_recursion(lengths[i], i, 3);
#pragma acc wait
  CHECK_EACH(i, N, sums[i] == expected(lengths[i], i));

#pragma acc parallel loop gang
  for (int i = 0; i < N; i++)
    sums[i] = by_vector(lengths[i], i);
  CHECK_EACH(i, N, sums[i] == expected(lengths[i], i));

#pragma acc parallel loop gang num_gangs(3) num_workers(2)
  for (int i = 0; i < N; i++)
    sums[i] = by_worker(lengths[i], i + 2);
  CHECK_EACH(i, N, sums[i] == expected(lengths[i], i + 2));

#pragma acc parallel num_gangs(4) copyout(sums)
  by_gang(500, N, sums);
  CHECK_EACH(i, N, sums[i] == expected(500 + i, i));

#pragma acc serial copyout(sums[0:1])
  sums[0] = by_vector(3000, 1);
  CHECK(sums[0] == expected(3000, 1));

  // The kernel's own array and its routines' share one budget.
#pragma acc parallel loop gang
  for (int i = 0; i < 8; i++) {
    long own[3000];
#pragma acc loop vector
    for (int k = 0; k < 3000; k++)
      own[k] = k;
    sums[i] = by_chain(i) + own[2999 - i];
  }
  CHECK_EACH(i, 8,
             sums[i] == LINKS * expected(LINK, i) + LINK * expected(LINKS, 0) +
                            2999 - i);

  // The kernel's own arrays, of a gang and of a lane.
#pragma acc parallel loop gang num_gangs(5)
  for (int i = 0; i < N; i++) {
    const int n = lengths[i];
    long values[n], sum = 0;
#pragma acc loop vector
    for (int k = 0; k < n; k++) {
      const int m = k % 500 == 0 ? 2000 : 2;
      int steps[m];
      for (int j = 0; j < m; j++)
        steps[j] = j;
      values[k] = i + k + steps[i % m] - i % m;
    }
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < n; k++)
      sum += values[n - 1 - k];
    sums[i] = sum;
  }
  CHECK_EACH(i, N, sums[i] == expected(lengths[i], i));
  return finish();
}
