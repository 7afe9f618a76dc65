// SIMD lanes call a routine in another file, with or without a vector variant.
// FLAGS: -acc=multicore -mllvm -gangway-simd-always
// DEVICES: multicore host
#include "../lanes.h"
#include "routines.h"

int main(void) {
  SAME_IN_LANES(a[i] = escape(x[i] / 8, b[i] % 50));
  SAME_IN_LANES(if (b[i] % 3) smooth(x + i, n, b[i] > 500);
                s += escape(0.26, i));
  SAME_IN_LANES(a[i] = digits(b[i]) + escape(x[i], 9));
  return finish();
}
