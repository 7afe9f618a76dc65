// An index of any integer or pointer type is counted in that type, up to its
// limits.
#include "twin.h"

#include <limits.h>
#include <stddef.h>

#define LOOP(...) SAME_AS_SERIAL("acc parallel loop", for __VA_ARGS__)

int main(void) {
  const long far = (long)opaque(1) << 40;
  const unsigned half = 1u << opaque(31);
  LOOP((unsigned i = 0; i < (unsigned)size; i++) a[i] += i);
  LOOP((size_t i = size; i > 0; i--) a[i - 1] += i);
  LOOP((unsigned i = size - 1; i >= 3; i -= 3) a[i] += i);
  LOOP((short i = -300; i < 300; i++) a[i + 300] += i);
  LOOP((unsigned char i = 10; i < 250; i++) a[i] += i);
  LOOP((signed char i = -100; i < 100; i++) a[i + 100] += i);
  LOOP((unsigned char i = 250; i != 4; i++) a[i] += i);
  LOOP((unsigned char i = 4; i != 250; i--) a[i] += i);
  LOOP((int i = 0; i < (long)size; i++) a[i] += i);
  LOOP((long i = far - 9; i < far + m; i++) a[i - far + 9] = i >> 20);
  LOOP((long i = -far; i < far; i += far / 64) a[(i + far) >> 34] = i >> 30);
  LOOP((unsigned i = half - m; i < half + m; i++) a[i - half + m] = i % 1000);
  LOOP((int i = INT_MAX - m; i < INT_MAX; i++) a[INT_MAX - i] = i);
  LOOP((int i = INT_MIN + m; i > INT_MIN; i--) a[i - INT_MIN] = i);
  LOOP((int i = -2000000000; i < 2000000000; i += 10000000)
           a[i / 10000000 + 200] = i);
  LOOP((unsigned long i = ULONG_MAX - m; i < ULONG_MAX; i++)
           a[ULONG_MAX - i] = i % 1000);
  LOOP((int *p = a; p < a + size; p++) *p += p - a);
  LOOP((int *p = a + 1; p != a + size; ++p) *p *= 2);
  LOOP((int *p = a + size - 1; p > a + 2; p -= 2) *p += b[p - a]);
  return finish();
}
