// SIMD lanes may branch apart, and leave loops at different times.
// FLAGS: -acc=multicore -mllvm -gangway-simd-always
// DEVICES: multicore host
#include "lanes.h"

int main(void) {
  SAME_IN_LANES(int steps = 0; for (int v = b[i]; v != 1; steps++) v =
                    v % 2 ? 3 * v + 1 : v / 2;
                a[i] = steps; s += steps);
  // The counter is the same in all lanes until they leave.
  SAME_IN_LANES(int k = 0; for (; k < 40; k++) {
    if ((b[i] + k) % 3 == 0)
      continue;
    if (b[i] % 41 == k)
      break;
    x[i] = x[i] * 0.5 + k;
  } a[i] = k);
  // An exit that all lanes would take, but that only some of them reach.
  SAME_IN_LANES(int k = 0; for (;; k++) {
    if (k < b[i] % 9)
      continue;
    if (k % 4 == n % 4)
      break;
    s += k;
  } a[i] = k);
  SAME_IN_LANES(int found = -1; for (int j = 0; j < 6 && found < 0; j++) for (
      int k = 0; k < b[i] % 7; k++) {
    if ((j * k + b[i]) % 11 == 0) {
      found = 10 * j + k;
      break;
    }
  } a[i] = found);
  SAME_IN_LANES(if (b[i] % 3) {
    for (int k = 1; k < DEPTH; k++)
      if (n > 50 || b[k * n + i] > 500)
        x[k * n + i] += x[(k - 1) * n + i];
  } else if (n % 2) a[i] = -i);
  SAME_IN_LANES(switch (b[i] % 6) {
    case 0:
      a[i] = 7;
      break;
    case 1:
      s += i;
      __attribute__((fallthrough));
    case 3:
      x[i] = -x[i];
      break;
    case 4:
      continue;
    default:
      a[i] ^= n;
  } a[n + i]++);
  // Idle lanes neither divide by zero nor fail.
  SAME_IN_LANES(const int d = b[i] % 3; if (d) a[i] = a[i] / d + a[i] % -d;
                if (b[i] > 1000) abort());
  SAME_IN_LANES(const int *none = n < 0 ? b : NULL;
                if (b[i] < 0) a[i] = *none + 100 / (n - n));
  return finish();
}
