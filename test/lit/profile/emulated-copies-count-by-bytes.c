// The needless copies are 3% of the bytes in 5 steps, and 18% in 30.
// RUN: %gwcc -acc %s -o %t
// DEFINE: %{profile} = env ACC_DEVICE_TYPE=emulated %gangway profile -o %t.gwprof %t
// RUN: %{profile} 5 2>&1 | FileCheck %s --check-prefix=FEW --implicit-check-not=data-region
// RUN: %{profile} 30 2>&1 | FileCheck %s --check-prefix=MANY
// FEW: Transfers
// MANY: data-region
#include <stdlib.h>

static char once[1 << 15], often[1 << 8];

int main(int argc, char **argv) {
#pragma acc enter data copyin(once)
  for (int step = 0; step < atoi(argv[1]); step++) {
#pragma acc serial copyin(often) present(once)
    once[step] = often[step];
  }
}
