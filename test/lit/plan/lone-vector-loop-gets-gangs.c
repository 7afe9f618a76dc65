// A construct's only `vector` or `worker` loop uses the whole device, unless
// the program could tell.
// RUN: %gwcc -acc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s

int any(int n, const char *flags) {
  int found = 0;
#pragma acc parallel loop vector reduction(|| : found) present(flags[:n])
  // CHECK: [[@LINE+1]], #pragma acc loop gang, vector
  for (int i = 0; i < n; ++i)
    if (flags[i])
      found = 1;
  return found;
}

void rows(int n, double a[n][n]) {
#pragma acc parallel loop worker present(a[:n])
  // CHECK: [[@LINE+1]], #pragma acc loop gang
  for (int i = 0; i < n; ++i)
    a[i][0] = i;
}

void counted(int n, double *a) {
#pragma acc parallel loop vector num_gangs(1) present(a[:n])
  // CHECK: [[@LINE+1]], #pragma acc loop vector
  for (int i = 0; i < n; ++i)
    a[i] = i;
}

void effect_beside_it(int n, double *a) {
#pragma acc parallel present(a[:n])
  {
    a[0] += 1;
#pragma acc loop vector
    // CHECK: [[@LINE+1]], #pragma acc loop vector
    for (int i = 1; i < n; ++i)
      a[i] = i;
  }
}
