// The host sees a reduction's result, and memory that a kernel writes, however
// it gets at them, though it may not have waited at the construct's end.
#include "check.h"

#include <algorithm>
#include <openacc.h>
#include <stdexcept>
#include <vector>

constexpr int N = 2003;

static void add(std::vector<int> &v, int step) {
  int *a = v.data();
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += step;
}

long total(std::vector<int> &v) {
  const int *a = v.data();
  long sum = 0;
#pragma acc parallel loop reduction(+:sum) present(a)
  for (int i = 0; i < N; i++)
    sum += a[i];
  add(v, 0);
  return sum;
}

// More results are on their way than the runtime lets wait.
static int lastOfManyResults() {
  int counts[N] = {}, most = 0;
#pragma acc data copyin(counts)
  for (int step = 0; step < 20; step++) {
#pragma acc kernels
    {
      most = 0;
      for (int i = 0; i < N; i++)
        most = std::max(most, ++counts[i]);
    }
  }
  return most;
}

static void totalInto(std::vector<int> &v, long &sum) {
  const int *a = v.data();
#pragma acc parallel loop reduction(+:sum) present(a)
  for (int i = 0; i < N; i++)
    sum += a[i];
  add(v, 0);
}

// Its result is never used, and must not land in the next function's frame.
static void discard(std::vector<int> &v, bool throws) {
  const int *a = v.data();
  long sum = 0;
#pragma acc parallel loop reduction(+:sum) present(a)
  for (int i = 0; i < N; i++)
    sum += a[i];
  if (throws)
    throw std::runtime_error("leaves early");
}

static bool keepsItsFrame(std::vector<int> &v) {
  long frame[64] = {};
  add(v, 0);
  total(v);
  for (const long word : frame)
    if (word != 0)
      return false;
  return true;
}

int main() {
  std::vector<int> v(N);
  for (int i = 0; i < N; i++)
    v[i] = noise(i);
  const long start = noise_sum(0, N);
  const int top = *std::max_element(v.begin(), v.end());
  const int bottom = *std::min_element(v.begin(), v.end());
  int *a = v.data();
#pragma acc data copy(a[0:N])
  {
    // More results are on their way than the runtime keeps track of.
    long running = 0, unused = 0;
    int most = 0, least = 2000;
    for (int round = 0; round < 20; round++) {
#pragma acc parallel loop reduction(+:running)
      for (int i = 0; i < N; i++)
        running += a[i];
#pragma acc parallel loop reduction(max:most) reduction(min:least)
      for (int i = 0; i < N; i++) {
        most = a[i] > most ? a[i] : most;
        least = a[i] < least ? a[i] : least;
      }
#pragma acc kernels
      {
        unused = 0;
        for (int i = 0; i < N; i++)
          unused += a[i];
      }
      add(v, 1);
    }
    CHECK(running == (20 * start) + (190L * N));
    CHECK(most == top + 19 && least == bottom);
    CHECK(unused == start + (19L * N));
    add(v, -20);

    // The host's own value replaces one that has not arrived.
    long replaced = 0;
#pragma acc parallel loop reduction(+:replaced)
    for (int i = 0; i < N; i++)
      replaced += a[i];
    replaced = 5;
    add(v, 0);
    CHECK(total(v) == start && replaced == 5);

    long aliased = 1;
    const long *alias = &aliased;
    totalInto(v, aliased);
    CHECK(*alias == start + 1);

    // The next kernel takes the result as an argument.
    long count = 0;
#pragma acc parallel loop reduction(+:count)
    for (int i = 0; i < N; i++)
      count += a[i] > 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] += count;
    add(v, -N);
    CHECK(total(v) == start);

    discard(v, false);
    CHECK(keepsItsFrame(v));
    try {
      discard(v, opaque(1));
    } catch (const std::runtime_error &) {
      CHECK(keepsItsFrame(v));
    }

    // Another queue, and the host, come after a construct that did not wait.
    add(v, 2);
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      a[i] *= 2;
#pragma acc wait(1)
    add(v, 1);
    int first = 0;
#pragma acc serial copy(first)
    first = a[0];
    const int seen = first;
    add(v, 0);
    CHECK(seen == (2 * noise(0)) + 5);
    CHECK(acc_async_test_all());
  }
  CHECK_EACH(i, N, v[i] == (2 * noise(i)) + 5);
  CHECK(lastOfManyResults() == 20);
  return finish();
}
