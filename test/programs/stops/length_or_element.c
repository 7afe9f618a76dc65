// DEVICES: emulated nvidia
#include "check.h"

int main(void) {
  double r[4][4] = {{0}};
#pragma acc data copyin(r)
  {
    // STOPS: :@NEXT: error: 'r\[1\]\[2\]' may be a length or one element; write 'r\[0:1\]\[0:2\]' or 'r\[1:1\]\[2:1\]'
#pragma acc update self(r[1][2])
  }
  return finish();
}
