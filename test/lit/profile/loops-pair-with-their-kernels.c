// `gangway report A B` puts a serial loop and its kernel in one row, though the
// directives have moved its lines and another nest has the same loops.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: grep -v '^#pragma\|^//' %s > serial.c && %gwcc -O2 -g serial.c -o serial -lm
// RUN: %gwcc -acc -O2 -g %s -o ported -lm
// RUN: %gangway profile ./serial && env ACC_DEVICE_TYPE=multicore %gangway profile ./ported
// RUN: %gangway report serial.gwprof ported.gwprof | FileCheck %s
// RUN: %gangway report ported.gwprof serial.gwprof | grep "kernel to loop"
#include <math.h>
// Each loop lasts many ticks of the kernel's clock, so that samples find both.
enum { N = 1500 };
double a[N][N];

int main(void) {
  for (int step = 0; step < 3; ++step) {
    for (int i = 0; i < N; ++i)
      for (int j = 0; j < N; ++j)
        a[i][j] = cos(a[i][j] + j);
// CHECK-DAG: x {{ *}}host loop main
// CHECK-DAG: x 3 loop to kernel main {{.*}}.c:[[@LINE+1]]
#pragma acc parallel loop
    for (int i = 0; i < N; ++i)
      for (int j = 0; j < N; ++j)
        a[i][j] = sin(a[i][j] + i);
  }
  return a[1][1] > 1;
}
