// A kernel takes more than the 4 KiB of arguments that older PTX allows.
// FLAGS: -O0
#include "check.h"

#define TEN(Do, p) Do(p##0) Do(p##1) Do(p##2) Do(p##3) Do(p##4) Do(p##5) Do(p##6) Do(p##7) Do(p##8) Do(p##9)
#define FIFTY(Do, p) TEN(Do, p##0) TEN(Do, p##1) TEN(Do, p##2) TEN(Do, p##3) TEN(Do, p##4)
#define ALL(Do) FIFTY(Do, a) FIFTY(Do, b) FIFTY(Do, c) FIFTY(Do, d) FIFTY(Do, e) FIFTY(Do, f) \
  FIFTY(Do, g) FIFTY(Do, h) FIFTY(Do, k) FIFTY(Do, l) FIFTY(Do, m)

#define DECLARE(name) double name = noise(count++);
#define ADD(name) sum += name;

int main(void) {
  int count = opaque(0);
  ALL(DECLARE)
  double out[2];
#pragma acc serial copyout(out)
  for (int i = 0; i < count / 275; i++) {
    double sum = i;
    ALL(ADD)
    out[i] = sum;
  }
  CHECK(out[1] == 1 + noise_sum(0, 550));
  return finish();
}
