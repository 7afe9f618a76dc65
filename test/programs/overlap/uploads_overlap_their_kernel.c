// A kernel may run in slices while its input is uploaded. No slice starts before
// all that it reads or writes has arrived, whichever way it goes through an array.
#include "check.h"

#include <openacc.h>

static void reset(int *in, int *both, int size) {
  for (int i = 0; i < size; i++) {
    in[i] = noise(i);
    both[i] = -i;
  }
}

int main(void) {
  // A GPU slices only what takes long to copy.
  const int large = acc_get_device_type() == acc_device_nvidia;
  const int rows = large ? 4099 : 59, columns = large ? 4102 : 130;
  const int size = rows * columns, far = opaque(size / 3);
  int *a = malloc(size * sizeof *a), *b = malloc(size * sizeof *b);
  int *c = malloc(size * sizeof *c);

  reset(a, b, size);
#pragma acc parallel loop copyin(a[0:size]) copy(b[0:size])
  for (int i = 0; i < size; i++)
    b[i] += a[i];
  CHECK_EACH(i, size, b[i] == noise(i) - i);

  // Loads that reach far ahead, go backwards, or are indirect.
#pragma acc parallel loop copyin(a[0:size]) copyout(c[0:size - far])
  for (int i = 0; i < size - far; i++)
    c[i] = a[i] + a[i + far];
  CHECK_EACH(i, size - far, c[i] == a[i] + a[i + far]);
#pragma acc parallel loop copyin(a[0:size]) copyout(c[0:size])
  for (int i = 0; i < size; i++)
    c[i] = a[i] + a[size - 1 - i];
  CHECK_EACH(i, size, c[i] == a[i] + a[size - 1 - i]);
  reset(a, b, size);
#pragma acc parallel loop copyin(a[0:size], b[0:size]) copyout(c[0:size])
  for (int i = 0; i < size; i++)
    c[i] = b[size - a[i]];
  CHECK_EACH(i, size, c[i] == a[i] - size);

  // A stencil with no clauses, whose guard hides its furthest load.
#pragma acc kernels
#pragma acc loop independent collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      c[i * columns + j] = a[i * columns + j] + (i + 9 < rows ? a[(i + 9) * columns + j] : 0);
  CHECK_EACH(i, size, c[i] == a[i] + (i + 9 * columns < size ? a[i + 9 * columns] : 0));

  // Inner loops along a row, and down a column.
#pragma acc parallel loop gang vector copyin(a[0:size]) copyout(c[0:rows])
  for (int i = 0; i < rows; i++) {
    int sum = 0;
#pragma acc loop seq
    for (int j = 0; j < columns; j++)
      sum += a[i * columns + j];
    c[i] = sum;
  }
  CHECK_EACH(i, rows, c[i] == noise_sum(i * columns, (i + 1) * columns));
#pragma acc parallel loop gang vector copyin(a[0:size]) copyout(c[0:rows])
  for (int i = 0; i < rows; i++) {
    int last = 0;
#pragma acc loop seq
    for (int j = 0; j < columns; j++)
      last = last / 2048 + a[j * rows + i];
    c[i] = last;
  }
  CHECK_EACH(i, rows, c[i] == a[size - rows + i]);

  // An upload must not undo a store, nor a download take what has not arrived.
#pragma acc parallel loop collapse(2) copy(b[0:size])
  for (int i = 0; i < rows - 7; i++)
    for (int j = 0; j < 3; j++)
      b[(i + 7) * columns + j] = 1;
  CHECK_EACH(i, size, b[i] == (i >= 7 * columns && i % columns < 3 ? 1 : -i));

  // Two names for one array.
  const int *ahead = a + far;
#pragma acc parallel loop copyin(a[0:size]) copyout(c[0:size - far])
  for (int i = 0; i < size - far; i++)
    c[i] = a[i] - ahead[i];
  CHECK_EACH(i, size - far, c[i] == a[i] - a[i + far]);

  // The host reads a bound before the first kernel, and a later one needs more.
  reset(a, b, size);
#pragma acc kernels copyin(a[0:size]) copy(b[0:size]) copyout(c[0:size])
  {
#pragma acc loop independent
    for (int i = 0; i < size - a[size - 1]; i++)
      b[i] += 1;
#pragma acc loop independent
    for (int i = 0; i < size; i++)
      c[i] = b[size - 1 - i] + a[i];
  }
  CHECK_EACH(i, size, c[i] == a[i] + i + 1 - size + (i >= a[size - 1]));

  // No kernel runs at all.
  reset(a, b, size);
#pragma acc kernels copy(b[0:size])
  if (far < 0)
    for (int i = 0; i < size; i++)
      b[i] = 0;
  CHECK_EACH(i, size, b[i] == -i);
  return finish();
}
