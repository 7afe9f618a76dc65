// A pointer with no data clause is copied over the range that the loops touch:
// all of it, and nothing beyond it.
#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

// An array of whole pages, between two pages that fault when touched.
static int *fenced(int count) {
  const long page = sysconf(_SC_PAGESIZE), bytes = count * sizeof(int);
  char *block = mmap(NULL, bytes + 2 * page, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(block + page, bytes, PROT_READ | PROT_WRITE) == 0);
  int *array = (int *)(block + page);
  for (int i = 0; i < count; i++)
    array[i] = noise(i);
  return array;
}

int main(void) {
  const int n = sysconf(_SC_PAGESIZE), m = opaque(64), rows = n / m;
  int *in = fenced(n), *out = fenced(n);
#pragma acc parallel loop
  for (int i = 1; i < n - 1; i++)
    out[i] = in[i - 1] + in[i + 1];
  CHECK(out[0] == noise(0) && out[n - 1] == noise(n - 1));
  CHECK_EACH(i, n - 2, out[i + 1] == noise(i) + noise(i + 2));

#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < m; j++)
      out[i * m + j] = in[n - 1 - (j * rows + i)];
  CHECK_EACH(p, n, out[p] == noise(n - 1 - (p % m * rows + p / m)));

  // What the loop skips must survive the copy back.
  out = fenced(n);
#pragma acc kernels
  for (int i = 0; i < n / 2; i++)
    out[2 * i] = 0;
  CHECK_EACH(i, n, out[i] == (i % 2 ? noise(i) : 0));

  out = fenced(n);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (in[i] % 2)
      out[i] = 0;
  CHECK_EACH(i, n, out[i] == (noise(i) % 2 ? 0 : noise(i)));

  out = fenced(n);
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 1; j < m - 1; j++)
      out[i * m + j] = 0;
  CHECK_EACH(p, n, out[p] == (p % m && p % m < m - 1 ? 0 : noise(p)));

  // The guards keep these accesses inside the array.
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    out[i] = (i > 0 ? in[i - 1] : 0) + (i < n - 1 ? in[i + 1] : 0);
  CHECK(out[0] == noise(1) && out[n - 1] == noise(n - 2));

  // So do guards on an index that takes longer steps.
  out = fenced(n);
#pragma acc parallel loop
  for (int i = -6; i < n + 6; i += 3)
    if (i >= 1 && i < n - 1)
      out[n - 1 - i] = in[i - 3] + in[i + 1];
  CHECK_EACH(i, n, out[n - 1 - i] == (i % 3 == 0 && i >= 1 && i < n - 1
                                          ? noise(i - 3) + noise(i + 1)
                                          : noise(n - 1 - i)));

  // An array that is only read is not written back.
  CHECK(mprotect(in, n * sizeof *in, PROT_READ) == 0);
  long sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    sum += in[i];
  CHECK(sum == noise_sum(0, n));
  return finish();
}
