// SIMD lanes touch the elements that scalar code does, and no others.
// FLAGS: -acc=multicore -mllvm -gangway-simd-always
// DEVICES: multicore host
#include "lanes.h"

#include <math.h>

struct pair {
  short count;
  double sum;
};

int main(void) {
  SAME_IN_LANES(a[DEPTH * n - 1 - i] = b[3 * i + 2] + b[DEPTH * i + 4]);
  SAME_IN_LANES(x[3 * n + 2 * i + 1] = b[b[i] % n] + b[DEPTH * n - n + i]);
  SAME_IN_LANES(if (i + 1 < n) a[i] = b[(DEPTH - 1) * n + i + 1]);
  // Adjacent but for the ends.
  SAME_IN_LANES(a[(i + 5) % n] = b[i > 0 ? i - 1 : 0] - b[(unsigned)i + 1u]);
  SAME_IN_LANES(((char *)a)[i] = b[i] > 300; if (b[i] > 990) x[0] = 1);
  SAME_IN_LANES(if (b[i] % 2) x[i] = exp(x[i]) + pow(x[i], 0.3) + sqrt(b[i]);
                int power; x[n + i] = frexp(x[n + i], &power); a[i] = power);

  // Private arrays: by the same subscript, by each lane's own, and whole.
  SAME_IN_LANES(double t[DEPTH] = {1, 2};
                for (int k = 1; k < n % DEPTH + 1; k++) t[k] += t[k - 1] * x[i];
                x[i] = t[b[i] % DEPTH]);
  SAME_IN_LANES(int t[n + 1]; for (int k = 0; k <= n; k++) t[k] = k * b[i];
                t[b[i] % n] = 1; a[i] = t[i] + t[n]);
  SAME_IN_LANES(struct pair t[3] = {{0}}; for (int k = 0; k < DEPTH; k++) {
    struct pair *own = &t[b[k * n + i] % 3];
    own->count++;
    own->sum += x[k * n + i];
  } x[i] = t[1].sum + t[2].count);
  // Too large for lanes, if there are many iterations.
  SAME_IN_LANES(int t[100 * n]; for (int k = 0; k < 100 * n; k += n) t[k] = k + i;
                a[i] = t[b[i] % 100 * n]);
  return finish();
}
