// In a file with directives, large local arrays need no large stack, and their
// memory is given back, by an exception too.
// RUN: %gwcxx -acc=multicore -O0 -Wno-vla %s -o %t.slow
// RUN: %gwcxx -acc=multicore -O2 -Wno-vla %s -o %t.fast
// RUN: sh -c 'ulimit -s 4096 && %t.slow && %t.fast' | FileCheck %s
// CHECK-COUNT-2: ok
#include <cstdio>
#include <malloc.h>

static void leave(bool Throws) {
  if (Throws)
    throw 1;
}

static double work(int N, bool Throws) {
  double Sized[N], Fixed[2000000], Sum = 0;
#pragma acc parallel loop reduction(+ : Sum) create(Sized[0 : N], Fixed)
  for (int I = 0; I < N; ++I) {
    Sized[I] = Fixed[I] = 1;
    Sum += Sized[I] + Fixed[I];
  }
  leave(Throws);
  return Sum;
}

int main(int Count, char **) {
  const int N = 1000000 + Count;
  for (int Step = 0; Step < 6; ++Step)
    try {
      if (work(Step < 4 ? N : 3, Step % 2 != 0) != (Step < 4 ? 2 * N : 6))
        return 1;
    } catch (int) {
    }
  const auto InUse = mallinfo2();
  if (InUse.uordblks + InUse.hblkhd < 4000000)
    std::puts("ok");
}
