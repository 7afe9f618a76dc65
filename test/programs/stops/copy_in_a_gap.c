// DEVICES: emulated nvidia
#include "check.h"

int main(void) {
  int a[4][4] = {{0}};
#pragma acc data copyin(a[0:4][0:1])
  {
    // STOPS: :@NEXT: error: 'a\[1:1\]\[0:3\]' is only partly present
#pragma acc serial copy(a[1:1][0:3])
    a[1][1] = 1;
  }
  return finish();
}
