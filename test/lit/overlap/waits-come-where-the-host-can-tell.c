// RUN: %gwcc -acc -O2 -Minfo=accel %s -o %t 2>&1 | FileCheck %s --check-prefix=INFO
// RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 %t 2>&1 | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 GANGWAY_DISABLE=Drop-Waits,slices %t 2>&1 | FileCheck %s --check-prefix=EACH
// RUN: not env ACC_DEVICE_TYPE=emulated GANGWAY_DISABLE=wait %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: %gwcc -acc -fno-acc-drop-waits -Minfo=accel %s -o %t 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 %t 2>&1 | FileCheck %s --check-prefix=EACH

// BAD: GANGWAY_DISABLE has 'wait', but must list drop-waits, {{.*}} or all
// OFF-NOT: {{put off|awaited}}
// EACH: launch {{.*}} function=step
// EACH-NEXT: wait emulated kernels
// EACH-NEXT: launch {{.*}} function=step
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 4096 };
volatile int flag;

// INFO-LABEL: step:
// INFO: Wait is put off while the host cannot tell
void step(double *a, double by) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += by;
}

int main(void) {
  double *a = calloc(N, sizeof *a), table[2] = {1, 2};
#pragma acc enter data copyin(a[0:N])
  // Loops, maths, memory and this file's functions do not tell.
  // CHECK: launch {{.*}} function=step
  // CHECK-NEXT: launch {{.*}} function=step
  // CHECK-NEXT: wait emulated kernels
  for (int round = 0; round < 2; round++)
    step(a, cbrt(table[round]));
  clock();
  // CHECK-NEXT: launch
  // CHECK-NEXT: wait emulated kernels
  step(a, 1);
  flag = 1;

  // The host needs the result, and not the kernel after it.
  // INFO-LABEL: main:
  // INFO: Result of the reduction is awaited where it is used
  // CHECK-NEXT: launch {{.*}} function=main
  // CHECK-NEXT: launch {{.*}} function=step
  // CHECK-NEXT: wait emulated result
  // CHECK-NEXT: launch {{.*}} function=step
  // CHECK-NEXT: wait emulated kernels
  // CHECK-NEXT: done
  double sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
  step(a, 1);
  step(a, sum);
  fputs("done\n", stderr);

  // The second time, the download is foreseen.
  // CHECK-NEXT: launch {{.*}} num_gangs=16
  // CHECK-COUNT-16: launch {{.*}} num_gangs=1 num_workers
  // CHECK-NOT: launch
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] = i;
#pragma acc update self(a[0:N])
  }
}
