// DEVICES: emulated
// STOPS: recursion needs more than the 1024 bytes .* NV_ACC_CUDA_STACKSIZE
#include "check.h"

static int descend(int depth) {
  return depth == 0 ? 1 : descend(depth - 1) * 3 % 1001;
}

int main(void) {
  int depth = opaque(500), result = 0;
#pragma acc serial copyout(result)
  result = descend(depth);
  return result == 0;
}
