// STOPS: out of device memory for 'work'
#include "check.h"

int main(void) {
  long sizes[1] = {(long)opaque(1) << 43}, got[1];
#pragma acc parallel loop gang
  for (int i = 0; i < 1; i++) {
    // The device alone knows this size, which no device has.
    long work[sizes[i] + i];
#pragma acc loop vector
    for (int k = 0; k < 100; k++)
      work[k] = k;
    got[i] = work[sizes[i] % 100];
  }
  return got[0] != 0;
}
