// A tool hears the same events whether it is named, preloaded or linked in.
// RUN: %gwcc -shared -fPIC %S/Inputs/tool.c -o %t.so
// RUN: %gwcc -acc -c %s -o %t.o
// RUN: %gwcc -acc %t.o -o %t
// RUN: %gwcc -acc %t.o %S/Inputs/tool.c -o %t.linked
// DEFINE: %{run} = env ACC_DEVICE_TYPE=emulated
// RUN: %{run} "ACC_PROFLIB=%t.so;%t.so" %t | FileCheck %s --match-full-lines
// RUN: %{run} LD_PRELOAD=%t.so %t | FileCheck %s --match-full-lines
// RUN: %{run} %t.linked | FileCheck %s --match-full-lines
// RUN: not %{run} %t.linked fail | FileCheck %s --check-prefix=FAIL
// RUN: not %{run} ACC_PROFLIB=missing.so %t 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: %{run} NV_ACC_TIME=1 %t 2>&1 | FileCheck %s --check-prefix=TIME --strict-whitespace
// MISSING: error: cannot load a tool in ACC_PROFLIB: missing.so
#include <acc_prof.h>
#include <stdio.h>

static int calls;
static void count(acc_prof_info *i, acc_event_info *e, acc_api_info *a) { calls++; }
static void wait_twice(void) {
  acc_wait(7);
  acc_wait(7);
}

int main(int argc, char **argv) {
  float a[100] = {0}, b[100];
  // CHECK:      init line=0 parent=15 implicit=1 async=-1
  // CHECK-NEXT: /init init
  // CHECK-NEXT: enter line=[[#@LINE+8]] parent=3 implicit=0 async=-1
  // CHECK-NEXT: alloc {{.*}} a 400
  // CHECK-NEXT: create {{.*}} a 400
  // CHECK-NEXT: upload {{.*}} implicit=0 async=-1 a 400
  // CHECK-NEXT: /upload upload
  // CHECK-NEXT: /enter enter
  // TIME: Accelerator Kernel Timing data
  // TIME: {{^}}  main  emulated  devicenum=0
#pragma acc data copyin(a)
  // TIME: {{^}}    [[#@LINE-1]]: data region reached 2 times
  // TIME-NEXT: {{^}}        [[#@LINE-2]]: data copyin transfers: 1
  // TIME-NEXT: {{^}}             device time(us): total={{[0-9,]+}} max=
  {
    // CHECK-NEXT: compute line=[[#@LINE+6]] parent=0 implicit=0 async=2
    // CHECK:      create {{.*}} implicit=1 async=2 b{{.*}} 400
    // CHECK:      launch {{.*}} main_[[#@LINE+4]]_gpu_{{.*}} 2x64
    // CHECK-NEXT: /launch launch
    // CHECK:      download {{.*}} implicit=1 async=2 b{{.*}} 400
    // CHECK:      /compute compute
#pragma acc parallel loop num_gangs(2) vector_length(64) async(2)
    // TIME-NEXT: {{^}}    [[#@LINE-1]]: compute region reached 1 time{{$}}
    // TIME-NEXT: {{^}}        [[#@LINE-2]]: kernel launched 1 time{{$}}
    // TIME-NEXT: {{^}}            grid: [2]  block: [64]
    // TIME:      {{^}}            elapsed time(us): total=
    for (int i = 0; i < 100; i++)
      b[i] = a[i] += 1;
    // CHECK-NEXT: wait line=[[#@LINE+2]] parent=14 implicit=0 async=2
    // CHECK-NEXT: /wait wait
#pragma acc wait(2)
    // CHECK-NEXT: update line=[[#@LINE+2]] parent=12 implicit=0 async=-1
    // CHECK-NEXT: download {{.*}} a[0:10] 40
#pragma acc update self(a[0:10])
    // CHECK:      leave {{.*}}
    // CHECK-NEXT: delete {{.*}} a 400
    // CHECK-NEXT: free {{.*}} a 400
  }
  if (argc > 1) {
    // FAIL: error line=[[#@LINE+1]] parent=12 {{.*}} 10 'a' is not present
#pragma acc update self(a)
  }

  // Registrations are counted, and each kind of toggle silences.
  const acc_event_t event = acc_ev_wait_start;
  acc_prof_register(event, count, acc_reg);
  acc_prof_register(event, count, acc_reg);
  acc_prof_unregister(event, count, acc_reg);
  const struct {
    acc_event_t event;
    acc_callback callback;
    acc_register_t how;
  } toggles[] = {{event, count, acc_toggle},
                 {event, NULL, acc_toggle},
                 {acc_ev_none, NULL, acc_toggle},
                 {acc_ev_none, NULL, acc_toggle_per_thread}};
  for (int i = 0; i < 4; i++) {
    acc_callback_unregister(toggles[i].event, toggles[i].callback, toggles[i].how);
    wait_twice();
    acc_callback_register(toggles[i].event, toggles[i].callback, toggles[i].how);
    acc_wait(7);
  }
  acc_prof_unregister(event, count, acc_reg);
  wait_twice();
  // CHECK: 4 calls, b is 1
  printf("%d calls, b is %g\n", calls, b[99]);
  // CHECK-NEXT: shutdown {{.*}} implicit=1 async=-1
  // CHECK-NEXT: /shutdown shutdown
  // CHECK-NEXT: exit {{.*}}
}
