// 1 / sqrtf(x) gives what the root and the division give apart. A GPU tries
// every float.
#include "check.h"

#include <math.h>
#include <openacc.h>
#include <stdint.h>
#include <string.h>

int main(void) {
  const long step = acc_get_device_type() == acc_device_nvidia ? 1 : 65521;
  const float one = opaque(1);
  long wrong = 0;
#pragma acc parallel loop reduction(+:wrong)
  for (long i = 0; i <= UINT32_MAX; i += step) {
    const uint32_t bits = i;
    float x;
    memcpy(&x, &bits, sizeof x);
    const float together = 1 / sqrtf(x), apart = one / sqrtf(x * one);
    wrong += together != apart && !(isnan(together) && isnan(apart));
  }
  CHECK(wrong == 0);
  return finish();
}
