// acc_present_dump lists every mapping, not only the few that an error would.
// RUN: %gwcc -acc %s -o %t
// RUN: env ACC_DEVICE_TYPE=emulated %t 2>&1 | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=host %t 2>&1 | FileCheck %s --check-prefix=HOST
#include <openacc.h>

int main(void) {
  static char rows[20][64];
  for (int i = 0; i < 20; i++) {
    // CHECK: emulated device 0:
    // CHECK-COUNT-20: 8 bytes at 0x{{.*}}, from {{.*}}.c:[[@LINE+1]]
#pragma acc enter data create(rows[i][0 : 8])
  }
  // HOST: shares the host's memory
  acc_present_dump();
}
