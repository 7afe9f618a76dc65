// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %gwcc -acc -g -O1 %s -o "my program"
// DEFINE: %{profile} = env ACC_DEVICE_TYPE=emulated %gangway profile -o p -- "./my program"
// DEFINE: %{status} = sh -c '"$@" 2>&1; echo "status $?"' sh
// DEFINE: %{check} = FileCheck %s --check-prefixes
// RUN: %{status} %{profile} exit | %{check}=EXIT,ALL,SEVEN
// RUN: %{status} %{profile} crash | %{check}=CRASH,ALL,SEGV
// RUN: %{status} %{profile} interrupt | %{check}=INTERRUPT,ALL
// RUN: %{status} %{profile} absent | %{check}=ABSENT,ALL
// RUN: %{status} %{profile} kill && %gangway report p | %{check}=KILL,ALL
// RUN: test ! -e p.parts
// RUN: %{profile} threads 2>&1 | %{check}=THREADS
// EXIT: Ended with: exit status 7
// CRASH: Ended with: signal 11 (Segmentation fault)
// INTERRUPT: Ended with: signal 15 (Terminated)
// ABSENT: Problems: 'other' is not present on the device
// KILL: Ended with: killed, with its profiler
// ALL: Count
// ALL-NEXT: {{s}} 3 {{.*}} every-ending-leaves-a-profile.c:[[#]] main
// SEVEN: status 7
// SEGV: status 139

// A file that is not whole, or not a profile, is an error that says so.
// RUN: head -c 200 p > cut && not %gangway report cut 2>&1 | %{check}=CUT
// CUT: error: 'cut' is cut short
// RUN: not %gangway report "my program" 2>&1 | %{check}=FOREIGN
// FOREIGN: error: 'my program' is not a profile
// RUN: sed 's/"site":0/"site":-/' p > bad && not %gangway report bad 2>&1 | %{check}=BAD
// BAD: error: 'bad' is damaged
// RUN: not %gangway report --html p p 2>&1 | %{check}=SAME
// SAME: error: 'p' is the profile itself
// RUN: not %gangway profile ./missing 2>&1 | %{check}=MISSING
// MISSING: error: cannot run './missing': No such file
// RUN: not %gangway profile -o no/p "./my program" 2>&1 | %{check}=UNWRITABLE
// UNWRITABLE: error: cannot write 'no/p'
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static float data[100], other[100];
static volatile double sink;

static __attribute__((noinline)) void *spin(void *unused) {
  // It reads no clock: on a busy machine, that lets a thread miss every tick.
  // THREADS: Hottest loops
  // THREADS-NEXT: Porting gains up to
  // THREADS: every-ending-leaves-a-profile.c:{{.*}} [[#@LINE+1]] spin
  for (int i = 0; i < 150000000; i++)
    sink += i;
  return NULL;
}

// THREADS: Calls on the host
// THREADS-DAG: in_thread
// THREADS-DAG: in_child
static __attribute__((noinline)) void *in_thread(void *unused) { return (char *)spin(NULL) + (sink < 0); }
static __attribute__((noinline)) void in_child(void) { _exit(spin(NULL) != NULL); }

int main(int argc, char **argv) {
  const char *how = argv[1];
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
      data[i] += 1;
  }
  if (!strcmp(how, "threads")) {
    if (fork() == 0)
      in_child();
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    wait(NULL);
    return 0;
  }
  if (!strcmp(how, "crash"))
    raise(SIGSEGV);
  // The profiler hands this on.
  if (!strcmp(how, "interrupt") && kill(getppid(), SIGTERM) == 0)
    sleep(60);
  if (!strcmp(how, "kill") && kill(getppid(), SIGKILL) == 0)
    raise(SIGKILL);
#pragma acc update self(other) if(!strcmp(how, "absent"))
  return 7;
}
