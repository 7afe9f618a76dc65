// Arrays above 4 GiB, and loops above 2^31 and 2^32 iterations. The quick sizes
// only keep the program itself right.
#include "effort.h"

typedef unsigned char byte;

static void stream(byte *a, long n) {
  long sum = 0, last = -1;
#pragma acc parallel loop present(a[0:n])
  for (long i = 0; i < n; i++)
    a[i] = i % 251;
#pragma acc kernels present(a[0:n])
  for (long i = 0; i < n; i++) {
    sum += a[i];
    if (a[i] == (n - 1) % 251)
      last = i > last ? i : last;
  }
  CHECK(sum == n / 251 * (250 * 251 / 2) + n % 251 * (n % 251 - 1) / 2);
  CHECK(last == n - 1);
}

// Each index fits an int, but no product of them does.
static void stencil(const byte *a, byte *b, int rows, int columns) {
  long n = (long)rows * columns, wrong = 0;
#pragma acc parallel loop collapse(2) present(a[0:n], b[0:n])
  for (int i = 1; i < rows - 1; i++)
    for (int j = 0; j < columns; j++)
      b[(long)i * columns + j] =
          a[(long)(i - 1) * columns + j] ^ a[(long)(i + 1) * columns + j];
#pragma acc parallel loop gang reduction(+ : wrong) present(b[0:n])
  for (int i = 1; i < rows - 1; i++) {
    long start = (long)i * columns;
#pragma acc loop vector reduction(+ : wrong)
    for (int j = 0; j < columns; j++)
      wrong += b[start + j] !=
               ((start + j - columns) % 251 ^ (start + j + columns) % 251);
  }
  CHECK(wrong == 0);
}

static void count(unsigned most, int side) {
  long odd = 0, points = 0, downwards = 0;
#pragma acc parallel loop reduction(+ : odd)
  for (unsigned i = 0; i < most; i++)
    odd += i & 1;
  CHECK(odd == most / 2);
#pragma acc parallel loop collapse(3) reduction(+ : points)
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++)
      for (int k = 0; k < side; k++)
        points += i == j ? 2 : 1;
  CHECK(points == (long)side * side * (side + 1));
  int half = most / 2;
#pragma acc parallel loop reduction(+ : downwards)
  for (int i = half; i > -half; i--)
    downwards += i;
  CHECK(downwards == half);
}

int main(void) {
  int rows = effort(101, 65601), columns = effort(203, 66003);
  long n = (long)rows * columns;
  byte *a = malloc(n), *b = malloc(n);
#pragma acc data create(b[0:n])
  {
#pragma acc data copyout(a[0:n])
    {
      stream(a, n);
      stencil(a, b, rows, columns);
    }
    // A column, whose ends are more than 4 GiB apart.
    byte(*grid)[columns] = (void *)b;
#pragma acc update self(grid[1:rows - 2][5:1])
    long at = (long)(rows - 2) * columns + 5;
    CHECK(b[at] == (a[at - columns] ^ a[at + columns]));
  }
  long wrong = 0;
  for (long i = n - 1; i >= 0; i -= 1021)
    wrong += a[i] != i % 251;
  // With no clause, all that the loop reaches is copied.
#pragma acc parallel loop reduction(+ : wrong)
  for (long i = 0; i < n; i++)
    wrong += a[i] != i % 251;
  CHECK(wrong == 0);
  count(effort(30001, 4294967295), effort(23, 1701));
  printf("arrays of %ld bytes\n", n);
  free(a);
  free(b);
  return finish();
}
