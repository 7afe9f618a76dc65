// However a maximum or minimum is written, it ends as a NaN wherever the serial
// loop does so in any order, and as a number wherever that does.
#include "check.h"

#include <math.h>

enum { Rows = 6, Width = 70, Count = Rows * Width };
static double x[Count];

static int same(double a, double b) { return a == b || (a != a && b != b); }

#define KEEP(m, v) if ((v) > m) m = (v)
#define TAKE(m, v) m = m > (v) ? m : (v)
#define SKIP(m, v) m = fmax(m, v)
#define TAKE_LEAST(m, v) if (!((v) >= m)) m = (v)
#define ALL(m, v) KEEP(m##0, v); TAKE(m##1, v); SKIP(m##2, v); TAKE_LEAST(m##3, v)
#define AGREES(a, b, c, d)                                                     \
  CHECK(same(a, s0) && same(b, s1) && same(c, s2) && same(d, s3))

static void reduce(double start, int n) {
  double s0 = start, s1 = start, s2 = start, s3 = start;
  for (int i = 0; i < n; i++) {
    ALL(s, x[i]);
  }

  double d0 = start, d1 = start, d2 = start;
  float d3 = start;
#pragma acc parallel loop reduction(max:d0, d1, d2) reduction(min:d3)
  for (int i = 0; i < n; i++) {
    ALL(d, x[i]);
  }
  AGREES(d0, d1, d2, d3);

  d0 = d1 = d2 = d3 = start;
#pragma acc parallel loop gang reduction(max:d0, d1, d2) reduction(min:d3)
  for (int row = 0; row < n / Width; row++)
#pragma acc loop vector reduction(max:d0, d1, d2) reduction(min:d3)
    for (int i = row * Width; i < (row + 1) * Width; i++) {
      ALL(d, x[i]);
    }
  AGREES(d0, d1, d2, d3);

  d0 = d1 = d2 = d3 = start;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    ALL(d, x[i]);
  }
  AGREES(d0, d1, d2, d3);

  struct { double m0, m1, m2, m3; } in = {start, start, start, start};
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    ALL(in.m, x[i]);
  }
  AGREES(in.m0, in.m1, in.m2, in.m3);

  double keep[1] = {start}, take[1] = {start}, skip[1] = {start};
  int at = opaque(0);
#pragma acc parallel loop reduction(max:keep, take, skip)
  for (int i = 0; i < n; i++) {
    KEEP(keep[at], x[i]);
    TAKE(take[at], x[i]);
    SKIP(skip[at], x[i]);
  }
  AGREES(keep[0], take[0], skip[0], s3);
}

int main(void) {
  // With no NaN, with one at the end, and with nothing else.
  for (int numbers = Count; numbers >= 0; numbers -= numbers == Count ? 1 : Count - 1) {
    for (int i = 0; i < Count; i++)
      x[i] = i < numbers ? noise(i) - 500 : NAN;
    reduce(3, Count);
    reduce(NAN, Count);
    reduce(NAN, 0);
  }

  // A NaN in one iteration shows, though later ones would hide it in order.
  for (int i = 0; i < Count; i++)
    x[i] = i == 17 ? NAN : i;
  double error = 0;
  int any = 0;
#pragma acc parallel loop reduction(max:error) reduction(||:any)
  for (int i = 0; i < Count; i++) {
    TAKE(error, x[i]);
    any = x[i] < 0 || any || x[i] == 30;
  }
  CHECK(error != error && any);
  return finish();
}
