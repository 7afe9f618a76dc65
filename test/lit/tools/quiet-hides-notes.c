// `-w` hides a warning's notes with it.
// RUN: %gwcc -acc -fsanitize=acc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %gwcc -acc -fsanitize=acc -w -c %s -o %t.o 2>&1 | count 0
// CHECK: warning:
// CHECK: note:
void shift(double *a) {
#pragma acc parallel loop
  for (int i = 1; i < 100; i++)
    a[i] = a[i - 1];
}
