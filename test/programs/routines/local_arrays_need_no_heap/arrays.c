#include "chain.h"

long by_lane(int n, int seed) {
  long up[n], down[n], sum = 0;
  for (int k = 0; k < n; k++)
    up[k] = seed + k;
  for (int k = 0; k < n; k++)
    down[k] = up[n - 1 - k];
  for (int k = 0; k < n; k++)
    sum += down[(k + seed) % n];
  return sum;
}

long by_lane_fixed(int seed) {
  long values[FIXED], sum = 0;
  for (int k = 0; k < FIXED; k++)
    values[k] = seed + k;
  for (int k = 0; k < FIXED; k++)
    sum += values[(k + seed) % FIXED];
  return sum;
}

long by_recursion(int n, int seed, int depth) {
  long values[n], sum = 0;
  for (int k = 0; k < n; k++)
    values[k] = seed + k;
  if (depth > 0 && by_recursion(n + 1, 0, depth - 1) != (long)n * (n + 1) / 2)
    return -1;
  for (int k = 0; k < n; k++)
    sum += values[(k + seed) % n];
  return sum;
}

long by_vector(int n, int seed) {
  long values[n], sum = 0;
#pragma acc loop vector
  for (int k = 0; k < n; k++)
    values[k] = seed + k + (k < 2 ? by_lane(600, 0) - 599 * 300 : 0);
#pragma acc loop vector reduction(+ : sum)
  for (int k = 0; k < n; k++)
    sum += values[n - 1 - k];
  return sum;
}

long by_worker(int n, int seed) {
  long sums[n / 100 + 3], most = 0;
#pragma acc loop worker
  for (int w = 0; w < 3; w++)
    sums[w] = by_vector(n, seed - w);
#pragma acc loop worker reduction(max : most)
  for (int w = 0; w < 3; w++)
    most = sums[2 - w] > most ? sums[2 - w] : most;
  return most;
}

void by_gang(int n, int count, long *sums) {
#pragma acc loop gang
  for (int i = 0; i < count; i++) {
    long values[n + i], sum = 0;
#pragma acc loop vector
    for (int k = 0; k < n + i; k++)
      values[k] = i + k;
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < n + i; k++)
      sum += values[n + i - 1 - k];
    sums[i] = sum;
  }
}

DEFINE_LINK(link1, link2)
DEFINE_LINK(link3, link4)
DEFINE_LINK(link5, link6)
DEFINE_LINK(link7, link8)
