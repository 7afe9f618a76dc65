// The PTX is for the oldest GPU that was asked for, since it runs on all later ones.
// DEFINE: %{ptx} = %gwcc -acc -w -mllvm -gangway-print=ptx -c %s -o %t.o
// RUN: %{ptx} 2>&1 | FileCheck %s -DSM=75 --implicit-check-not='.loc '
// RUN: %{ptx} -gpu=cc35 2>&1 | FileCheck %s -DSM=75
// RUN: %{ptx} -gpu=cc90,cc60 2>&1 | FileCheck %s -DSM=60
// RUN: %{ptx} -gpu=cc120 2>&1 | FileCheck %s -DSM=120
// CHECK: .target sm_[[SM]]{{$}}

// With no GPU named, a second PTX serves those from 6.0 to 7.2, and old drivers.
// RUN: %gwcc -acc -mllvm -gangway-print=old-ptx -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: llvm-strings %t.o | FileCheck %s --check-prefixes=OLD,BOTH
// OLD: .version 7.3
// OLD: .target sm_60
// OLD-NOT: {{acquire|relaxed|fence}}
// OLD: membar.gl
// BOTH: .version 7.3
// BOTH: .target sm_75

// Lines must not turn into `.target sm_80, debug`, which stops optimisation.
// RUN: %{ptx} -gpu=cc80,lineinfo 2>&1 | FileCheck %s -DSM=80 --check-prefixes=CHECK,LINES
// RUN: %{ptx} -gpu=cc80,lineinfo -g 2>&1 | FileCheck %s -DSM=80 --check-prefixes=CHECK,LINES

// RUN: %if ptxas %{ %gwcc -acc -gpu=cc80,cc90 -c %s -o %t.o && \
// RUN:   llvm-strings %t.o | FileCheck %s --check-prefix=CUBINS %}
// CUBINS: -arch sm_80
// CUBINS: -arch sm_90

void scale(int n, double *x, int *flag) {
#pragma acc parallel loop copy(x[0:n], flag[0:2])
  for (int i = 0; i < n; ++i) {
    // LINES: .loc 1 [[@LINE+1]]
    x[i] *= 3;
    __atomic_store_n(flag, __atomic_load_n(flag + 1, __ATOMIC_ACQUIRE),
                     __ATOMIC_SEQ_CST);
  }
}
