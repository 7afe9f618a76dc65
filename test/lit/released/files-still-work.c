// Release 0.1.0 (commit 2ac0d76) made the files in Inputs. Never make them again.
//   gwcc -acc -fPIC -c object.c
//   gwcc -acc -fPIC -shared -s library.c -o library.so
//   gangway profile ./program

// The object and today's call each other's routines, and the library's copy of
// the runtime must use today's present table.
// RUN: %gwcc -acc %s %S/Inputs/object.o %S/Inputs/library.so -o %t
// RUN: env ACC_DEVICE_TYPE=emulated %t | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=multicore %t | FileCheck %s
// RUN: %if gpu %{ env ACC_DEVICE_TYPE=nvidia %t | FileCheck %s %}
// CHECK: 1313400 39204

// RUN: %gangway report --csv %S/Inputs/program.gwprof | FileCheck %s --check-prefix=PROFILE
// PROFILE: summary,"./program","exit status 0","","emulated (Emulated GPU)",,11302294,2904475,1042,416,
// PROFILE: kernels,99.179,2880631,1,{{.*}}"library.c:8","total"
// PROFILE: transfers,28.887,301,1,400,{{.*}}"acc_update_self"

#include <stdio.h>

#pragma acc routine seq
int square(int x);
void fill(int n, int *a);
long total(int n, int *a);

#pragma acc routine seq
int twice(int x) { return 2 * x; }

int main(void) {
  int a[100];
#pragma acc data create(a)
  {
    fill(100, a);
#pragma acc parallel loop
    for (int i = 0; i < 100; ++i)
      a[i] = square(a[i]);
    const long sum = total(100, a);
    printf("%ld %d\n", sum, a[99]);
  }
}
