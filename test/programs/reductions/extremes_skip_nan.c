// `fmax` and `fmin` skip a NaN wherever it stands, in whole vectors and their
// ends, and as the value that a reduction starts from.
#include "check.h"

#include <math.h>

enum { Rows = 5, Width = 203, Count = Rows * Width };

static void reduce(const double *x, double start) {
  double most = start, rows[Rows], wanted[Rows];
  float least = start;
#pragma acc parallel loop copyin(x[0:Count]) reduction(max:most) \
    reduction(min:least)
  for (int i = 0; i < Count; i++) {
    most = fmax(most, x[i]);
    least = fminf(x[i], least);
  }
#pragma acc parallel loop gang copyin(x[0:Count])
  for (int row = 0; row < Rows; row++) {
    double own = x[row * Width];
#pragma acc loop vector reduction(max:own)
    for (int i = 1; i < Width; i++)
      own = fmax(own, x[row * Width + i]);
    rows[row] = own;
  }
  double serial_most = start;
  float serial_least = start;
  for (int i = 0; i < Count; i++) {
    serial_most = fmax(serial_most, x[i]);
    serial_least = fminf(serial_least, x[i]);
    wanted[i / Width] = i % Width ? fmax(wanted[i / Width], x[i]) : x[i];
  }
  CHECK(most == serial_most && least == serial_least);
  CHECK_EACH(row, Rows, rows[row] == wanted[row]);
}

int main(void) {
  double x[Count];
  for (int period = 2; period < 20; period++) {
    for (int i = 0; i < Count; i++)
      x[i] = i % period == 0 ? NAN : i * 7919 % 1009 - 500;
    reduce(x, period % 2 ? NAN : 3);
  }
  return finish();
}
