// Each kind of fusion happens where it should, gives the bits of the launches
// alone, and can be switched off.
// RUN: rm -rf %t.cache && %gwcc %{gpu} %s -o %t -lm
// RUN: %{run} GANGWAY_SPECIALIZE=off %t 37 > %t.alone
// DEFINE: %{fused} = %{run} GANGWAY_SPECIALIZE=always NV_ACC_NOTIFY=1 GANGWAY_DISABLE
// RUN: %{fused}=fusion,shared-launches %t 37 2> %t.log | diff %t.alone -
// RUN: grep 'fuse .* function=relax .* by=halo-fusion' %t.log
// RUN: %{fused}=fusion,halo-fusion %t 37 2> %t.log | diff %t.alone -
// RUN: grep 'fuse .* function=wrap .* by=shared-launches' %t.log
// RUN: %{fused}=halo-fusion,shared-launches %t 37 2> %t.log | diff %t.alone -
// RUN: grep 'fuse .* function=scale .* by=fusion' %t.log
// RUN: %{fused}=fusion,halo-fusion,shared-launches %t 37 2>&1 | not grep ^fuse
// RUN: %gwcc %{gpu} -fno-acc-halo-fusion %s -o %t.some -lm
// RUN: %{fused}=fusion,shared-launches %t.some 37 2>&1 | not grep ^fuse
//
// The profile names the lines of a fused kernel.
// RUN: %{run} GANGWAY_SPECIALIZE=always %gangway profile -o %t.profile %t 37
// RUN: %gangway report --json %t.profile | grep 'Fused with kinds-keep-their-bits.c'
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void relax(int n, const double *from, double *to) {
#pragma acc parallel loop collapse(2) present(from, to)
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++) {
      const double *at = from + j * n + i;
      to[j * n + i] = 0.6 * at[0] + 0.1 * (at[-1] + at[1]) + 0.09 * (at[-n] + at[n]);
    }
}

static void wrap(int n, double *f) {
#pragma acc kernels present(f) async(1)
  {
    for (int j = 1; j < n - 1; j++)
      f[j * n] = f[j * n + n - 2];
    for (int i = 0; i < n; i++)
      f[i] = 1.1 * f[(n - 2) * n + i];
  }
}

static void scale(int count, double by, const double *from, double *to) {
#pragma acc parallel loop deviceptr(from, to)
  for (int i = 0; i < count; i++)
    to[i] = by * from[i] + sqrt(fabs(to[i])) / 3;
}

static void show(const double *f, int count) {
  unsigned long hash = 0, bits;
  for (int i = 0; i < count; i++)
    hash = 31 * hash + (memcpy(&bits, f + i, sizeof bits), bits);
  printf("%lx\n", hash);
}

int main(int argc, char **argv) {
  const int n = atoi(argv[argc - 1]), count = n * n;
  double *a = malloc(count * sizeof *a), *b = malloc(count * sizeof *b);
  for (int i = 0; i < count; i++)
    a[i] = sin(i), b[i] = cos(i);
#pragma acc data copy(a[0:count], b[0:count])
  {
    for (int step = 0; step < 61; step++)
      relax(n, a, b), relax(n, b, a);
    for (int step = 0; step < 30; step++)
      wrap(n, a), wrap(n, b);
#pragma acc wait
    double *x = acc_deviceptr(a), *y = acc_deviceptr(b);
    for (int step = 0; step < 50; step++)
      scale(count, 0.1 + 0.01 * step, x, y), scale(count, 0.3, y, x);
  }
  show(a, count);
  show(b, count);
}
