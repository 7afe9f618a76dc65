// The host may read what it has fetched until it waits for the next values.
// RUN: %gwcc -acc -fsanitize=acc %s -o %t
// RUN: not %gangway check %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <stdio.h>

int fetched[8], never[8];

int main(void) {
#pragma acc data copyin(fetched, never)
  {
#pragma acc parallel loop
    for (int i = 0; i < 8; ++i)
      fetched[i] = 1;
#pragma acc update self(fetched)
#pragma acc parallel loop async
    for (int i = 0; i < 8; ++i)
      never[i] = ++fetched[i];
    printf("%d\n", fetched[0]);
    // CHECK: snapshots.c:[[@LINE+1]]: error: the host reads 'never', which the device has changed
    printf("%d\n", never[0]);
#pragma acc wait
    // CHECK: snapshots.c:[[@LINE+1]]: error: the host reads 'fetched', which the device has changed
    printf("%d\n", fetched[0]);
  }
}
