// Products and transposes give the serial bits, however tiles cut them.
// FLAGS: -acc=multicore
// DEVICES: multicore host
// ENV: GANGWAY_CACHE_SIZE=1
// ENV: ACC_NUM_CORES=3
#include "lanes.h"

static double *filled(int count, int seed) {
  double *array = fenced(sizeof(double) * count);
  for (int i = 0; i < count; i++)
    array[i] = noise(i + seed) / 7.0;
  return array;
}

static void multiply(int n, int m, int depth) {
  const double *a = filled(n * depth, 1), *b = filled(depth * m, 2);
  double *c = filled(n * m, 3), *want = filled(n * m, 3);
  for (int i = 0; i < n * m; i++)
    for (int k = 0; k < depth; k++)
      want[i] += a[i / m * depth + k] * b[k * m + i % m];
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = c[i * m + j];
#pragma acc loop seq
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
  CHECK_EACH(i, n * m, c[i] == want[i]);
}

static void multiply_rows(int n, int m, int depth) {
  const int *a = noisy(n * depth), *b = noisy(m * depth + 5) + 5;
  int *c = noisy(n * m), *want = noisy(n * m);
  for (int i = 0; i < n * m; i++)
    for (int k = 0; k < depth; k++)
      want[i] += a[i / m * depth + k] * b[i % m * depth + k];
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int sum = 0;
#pragma acc loop reduction(+:sum)
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[j * depth + k];
      c[i * m + j] += sum;
    }
  CHECK_EACH(i, n * m, c[i] == want[i]);
}

static void transpose(int planes, int n, int m) {
  const int size = planes * n * m;
  const double *in = filled(size, 1);
  double *out = filled(size, 2);
  long points = 0;
#pragma acc parallel loop collapse(3) reduction(+:points)
  for (int p = 0; p < planes; p++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) {
        out[(p * n + i) * m + j] = in[(p * m + j) * n + i];
        points++;
      }
  CHECK(points == size);
  CHECK_EACH(k, size,
             out[k] == in[(k / (n * m) * m + k % m) * n + k / m % n]);
}

int main(void) {
  const int sizes[][3] = {{1, 1, 1},   {0, 70, 3},  {9, 0, 3},  {7, 33, 0},
                          {53, 71, 5}, {2, 130, 9}, {157, 64, 3}};
  for (int trial = 0; trial < 7; trial++) {
    const int n = opaque(sizes[trial][0]), m = opaque(sizes[trial][1]);
    multiply(n, m, sizes[trial][2]);
    multiply_rows(n, m, 7 * sizes[trial][2]);
    transpose(sizes[trial][2], n, m);
  }
  transpose(1, opaque(1601), opaque(67));
  return finish();
}
