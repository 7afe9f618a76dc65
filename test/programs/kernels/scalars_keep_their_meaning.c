// Under `kernels` a scalar may be a temporary, a reduction, a recurrence or a
// result, and the compiler must tell which.
#include "twin.h"

#define KERNELS(...) SAME_AS_SERIAL("acc kernels", {__VA_ARGS__})

int main(void) {
  KERNELS(for (int i = 0; i < size; i++) {
    s += a[i];
    if (b[i] > t)
      t = b[i];
  });
  KERNELS(for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) {
    if (a[i * m + j] % 2)
      s++;
    t ^= b[i * m + j];
  });
  // A temporary's last value is seen afterwards.
  KERNELS(for (int i = 0; i < size; i++) {
    t = a[i] * 2;
    b[i] = t + 1;
  });
  KERNELS(for (int i = 0; i < size; i++) if (a[i] > 900) t = i;);
  // These look like reductions or temporaries, and are not.
  KERNELS(for (int i = 0; i < size; i++) {
    s += a[i];
    b[i] = s;
  });
  KERNELS(for (int i = 0; i < size; i++) s = (3 * s + a[i]) % 1009;);
  KERNELS(for (int i = 0; i < size; i++) s = a[i] - s;);
  KERNELS(for (int i = 0; i < size; i++) {
    s += a[i];
    s ^= b[i];
  });
  KERNELS(for (int i = 0; i < size; i++) if (a[i] > s) {
    s = a[i];
    t = i;
  });
  KERNELS(for (int i = 0; i < size; i++) {
    b[i] = t;
    t = a[i];
  });
  KERNELS(for (int i = 0; i < size; i++) {
    if (a[i] % 7 == 0)
      t = a[i];
    b[i] = t;
  });
  KERNELS(for (int i = 0; i < size; i++) if (a[i] % 3 == 0) b[s++] = a[i];);
  KERNELS(for (int i = 0; i < n; i++) for (int j = 0; j < 100; j++)
              a[s++] = i - j;);
  // A sum that is kept in memory.
  KERNELS(for (int i = 0; i < size; i++) b[0] += a[i];);
  // `private` does not promise that the iterations are independent.
  int run;
  SAME_AS_SERIAL("acc kernels loop private(run)", for (int i = 0; i < size; i++) {
    if (i % 100 == 0)
      run = 0;
    run += a[i];
    b[i] = run;
  });
  return finish();
}
