// Only data keeps the kernel from `a[far]`, so its range says nothing of `a`.
// DEVICES: emulated nvidia
#include "check.h"

int main(void) {
  int *a = noisy(8), flags[8] = {0};
  const long far = 100000000L * opaque(1);
  // STOPS: :@NEXT: error: 'a' is not present on the device, and its size is not known
#pragma acc parallel loop copyin(flags)
  for (int i = 0; i < 8; i++)
    if (flags[i])
      a[i] = a[far];
  return finish();
}
