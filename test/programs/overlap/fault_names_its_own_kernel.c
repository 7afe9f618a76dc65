// The host has launched later kernels by the time that it hears of the fault.
// DEVICES: emulated nvidia
#include "check.h"

enum { N = 1000 };

int main(void) {
  int *a = noisy(N);
  const long far = (long)opaque(1 << 20) << 20;
#pragma acc data copy(a[0:N])
  {
    for (int round = 0; round < 3; round++) {
#pragma acc parallel loop
      for (int i = 0; i < N; i++)
        a[i] += 1;
      // STOPS: fault_names_its_own_kernel.c:@NEXT: error
      _Pragma("acc parallel loop") for (int i = 0; i < N; i++) a[i + (round == 1) * far] = 2;
#pragma acc parallel loop
      for (int i = 0; i < N; i++)
        a[i] += 3;
    }
  }
  return finish();
}
