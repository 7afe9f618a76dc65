// Steps, bounds and guards keep their meaning at the ends of their types.
#include "check.h"

#include <limits.h>
#include <stdint.h>

#define TEXT(...) #__VA_ARGS__
// The loop gives the same total under the directive as without it.
#define SAME_TOTAL(directive, ...)                                             \
  do {                                                                         \
    unsigned long total = 0, expected;                                         \
    __VA_ARGS__ total += 1 + (unsigned long)i;                                 \
    expected = total, total = 0;                                               \
    _Pragma(TEXT(acc directive)) __VA_ARGS__ total += 1 + (unsigned long)i;    \
    CHECK(total == expected);                                                  \
  } while (0)

enum { N = 1000 };

#define SHIFT(name, Index, Limit, guard)                                       \
  static void name(int *to, int *from, Index n, Limit limit) {                 \
    _Pragma("acc kernels") for (Index i = 0; i < n; i++) if (guard) to[i] =    \
        from[i] + 1;                                                           \
  }
SHIFT(below_size, size_t, size_t, i < limit)
SHIFT(below_unsigned, unsigned, unsigned, i < limit)
SHIFT(above_long, long, long, i > limit)
SHIFT(wraps_at_zero, size_t, size_t, i - 1 < limit)
SHIFT(narrow_guard, int, unsigned char, (unsigned char)i <= limit)
SHIFT(hashed, size_t, size_t, i * 0x9E3779B97F4A7C15u <= limit)

// Each element is made from the one before, so the loop must run in order.
#define CHAINS(name, limit, last)                                              \
  do {                                                                         \
    int a[N + 1] = {0};                                                        \
    _Pragma("acc data copy(a)") name(a + 1, a, N, limit);                      \
    CHECK(a[N] == (last));                                                     \
  } while (0)

int main(void) {
  const unsigned huge = 2999999999u + opaque(1), three = opaque(3);
  const size_t none = SIZE_MAX - opaque(0);
  const long lowest = LONG_MIN + opaque(0), highest = LONG_MAX - opaque(0);
  const unsigned char hundred = opaque(100);

  SAME_TOTAL(parallel loop reduction(+ : total),
             for (unsigned i = 0; i < 1000; i += huge));
  SAME_TOTAL(parallel loop reduction(+ : total),
             for (unsigned i = 5; i < huge + 6; i += huge / 3));
  SAME_TOTAL(parallel loop reduction(+ : total),
             for (size_t i = 0; i < none / 4 * 3; i += none / 8));
  SAME_TOTAL(parallel loop reduction(+ : total),
             for (long i = highest; i < lowest; i++));
  SAME_TOTAL(kernels, for (unsigned i = 0; i < 1000; i += huge));
  SAME_TOTAL(kernels, for (unsigned i = 1; i < 1000; i += three));
  SAME_TOTAL(kernels, for (unsigned i = 999; i > 0; i -= three));
  // These wrap, and go on.
  SAME_TOTAL(kernels, for (unsigned i = 20; i < 1000; i += -three));
  SAME_TOTAL(kernels, for (unsigned char i = 0; i < 250; i += hundred));
  SAME_TOTAL(serial copy(total), for (unsigned char i = 0; i != 1; i += 3));
  SAME_TOTAL(serial copy(total), for (int i = 9; i < none / 2; i -= (int)three));

  CHAINS(below_size, none, N);
  CHAINS(below_unsigned, UINT_MAX, N);
  CHAINS(above_long, lowest, N);
  CHAINS(wraps_at_zero, none, N - 1);
  CHAINS(narrow_guard, 255, N);
  CHAINS(hashed, none, N);

  // With no clause, "no limit" does not narrow the range that is copied.
  int *to = noisy(N), *from = noisy(N);
  below_size(to, from, N, none);
  below_unsigned(from, to, N, UINT_MAX);
  CHECK_EACH(i, N, from[i] == noise(i) + 2);
  return finish();
}
