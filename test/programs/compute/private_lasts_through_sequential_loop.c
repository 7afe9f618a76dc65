// A private copy belongs to the thread that runs the loop, so it keeps its
// value between the iterations of any loop that runs in order.
#include "check.h"

#include <string.h>

enum { Rows = 40, Width = 24 };
static int a[Rows][Width], b[Rows][Width];

static void expect_differences(int line) {
  for (int i = 0; i < Rows; i++)
    for (int k = 1; k < Width; k++)
      if (b[i][k] != a[i][k] - a[i][k - 1]) {
        printf("line %d: b[%d][%d] is %d\n", line, i, k, b[i][k]);
        failures++;
        i = Rows;
        break;
      }
  memset(b, 0, sizeof b);
}

#pragma acc routine seq
static void difference(const int *in, int *out) {
  int seen[2];
#pragma acc loop private(seen)
  for (int k = 0; k < Width; k++) {
    seen[k % 2] = in[k];
    if (k > 0)
      out[k] = in[k] - seen[(k - 1) % 2];
  }
}

int main(void) {
  for (int i = 0; i < Rows * Width; i++)
    a[i / Width][i % Width] = noise(i);
  int n = opaque(Width), previous, first, sum, row[Width], sized[n];

#pragma acc parallel loop
  for (int i = 0; i < Rows; i++) {
#pragma acc loop seq private(previous)
    for (int k = 0; k < n; k++) {
      if (k > 0)
        b[i][k] = a[i][k] - previous;
      previous = a[i][k];
    }
  }
  expect_differences(__LINE__);

  // The outer loop has taken every level.
#pragma acc parallel loop gang vector
  for (int i = 0; i < Rows; i++) {
    b[i][0] = 0;
#pragma acc loop private(first, row, sized)
    for (int k = 0; k < n; k++) {
      if (k == 0)
        first = a[i][0];
      row[k] = a[i][k] - first;
      sized[k] = a[i][k];
      if (k > 0)
        b[i][k] = sized[k] - first - row[k - 1] + sized[0] - first;
    }
  }
  expect_differences(__LINE__);

  // Analysis finds a dependence through `b`.
#pragma acc kernels
  for (int i = 0; i < Rows; i++) {
#pragma acc loop private(first, row)
    for (int k = 0; k < n; k++) {
      if (k == 0)
        first = 7;
      row[k] = a[i][k];
      if (k > 0)
        b[i][k] = row[k] - row[k - 1] + first - 7 + (b[i][k - 1] > 5000);
    }
  }
  expect_differences(__LINE__);

  // The private scalar is the only dependence.
#pragma acc kernels loop collapse(2) private(previous)
  for (int i = 0; i < Rows; i++)
    for (int k = 0; k < n; k++) {
      if (k > 0)
        b[i][k] = a[i][k] - previous;
      previous = a[i][k];
    }
  expect_differences(__LINE__);

#pragma acc serial private(row)
#pragma acc loop
  for (int k = 0; k < Rows * n; k++) {
    row[k % n] = a[k / n][k % n];
    if (k % n > 0)
      b[k / n][k % n] = row[k % n] - row[k % n - 1];
  }
  expect_differences(__LINE__);

#pragma acc parallel loop
  for (int i = 0; i < Rows; i++)
    difference(a[i], b[i]);
  expect_differences(__LINE__);

  // A parallel loop's copies stay apart, and may take an inner reduction.
#pragma acc kernels loop private(sum, row)
  for (int i = 0; i < Rows; i++) {
    if (i % 2)
      sum = 0;
    else
      sum = i - i;
#pragma acc loop reduction(+:sum)
    for (int k = 0; k < n; k++)
      sum += row[k] = a[i][k];
    b[i][0] = sum - row[n - 1];
  }
  CHECK_EACH(i, Rows, b[i][0] == noise_sum(i * Width, (i + 1) * Width - 1));
  return finish();
}
