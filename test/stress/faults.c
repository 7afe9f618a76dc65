// Meets the fault that its argument names. `faults.py` finds the lines that the
// messages must name by the comments before them.
#include <openacc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { N = 1000 };
static int a[N];
static volatile long zero, huge = 1L << 40;

static void increment(void) {
  // increment
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++)
    a[i]++;
}

static void fill_device(void) {
  char *vast = (char *)a + huge;
  // full
#pragma acc enter data create(vast[0:huge])
}

// With pieces that each fit. No host memory is behind them.
static void fill_by_pieces(void) {
  int number = acc_get_device_num(acc_get_device_type());
  long piece = acc_get_property(number, acc_get_device_type(), acc_property_memory) / 50;
  for (long k = 0; k <= 50; k++) {
    char *part = (char *)huge + k * piece;
    // pieces
#pragma acc enter data create(part[0:piece])
  }
}

static void fill_and_free(void) {
  void *pieces[100];
  int number = acc_get_device_num(acc_get_device_type()), count = 0;
  long piece = acc_get_property(number, acc_get_device_type(), acc_property_memory) / 50;
  while (count < 100 && (pieces[count] = acc_malloc(piece)))
    count++;
  for (int k = 0; k < count; k++)
    acc_free(pieces[k]);
  increment();
  printf("%s, count %d\n", count > 0 && count <= 50 ? "refused" : "not refused", a[0]);
}

static void write_to_null(int queue) {
  int *nowhere = (int *)zero;
  // null
#pragma acc parallel loop deviceptr(nowhere) async(queue)
  for (int i = 0; i < N; i++) nowhere[i] = i;
}

static void trap(void) {
  // trap
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++) if (a[i] == 0) __builtin_trap();
}

static void divide(void) {
  int divisor = zero;
  // divide
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++)
    a[i] = i / divisor;
}

#pragma acc routine seq
static int descend(volatile int *above, long depth) {
  volatile int here[8] = {*above + 1};
  return depth ? descend(here, depth - 1) + here[0] - *above : 0;
}

static void recurse(long depth) {
  // recurse
#pragma acc parallel loop copy(a) num_gangs(2)
  for (int i = 0; i < 2; i++)
    a[i] = descend(&a[i], i * depth);
  printf("depth %d\n", a[1]);
}

static void print_later(void) {
#pragma acc serial async(1)
  printf("the queued kernel ran\n");
}

static void in_child(void (*work)(void)) {
  fflush(stdout);
  if (fork() == 0) {
    work();
    exit(0);
  }
  int status;
  wait(&status);
  increment();
  printf("child's status %d, parent's count %d\n", WEXITSTATUS(status), a[0]);
}

// Large enough for -gpu=pinned to lock it.
static int moved[1 << 20];

static void read_moved(void) { exit(moved[1 << 19]); }

static void fork_with_pinned(void) {
#pragma acc data copy(moved)
  for (int round = 0; round < 8; round++) {
    if (round == 6)
      in_child(read_moved);
    moved[1 << 19]++;
#pragma acc update device(moved)
#pragma acc serial present(moved)
    moved[1 << 19]++;
#pragma acc update self(moved)
  }
  printf("moved %d\n", moved[1 << 19]);
}

static void do_nothing(void) {}

static void use_cores(void) {
  acc_set_device_type(acc_device_multicore);
  increment();
}

static void interrupt(void) {
  // interrupt
#pragma acc data copy(a)
  raise(SIGINT);
}

// The signal comes while the host waits for a kernel that takes minutes.
static void interrupt_kernel(void) {
  increment();
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
  timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 100000000}, NULL);
  long steps = huge >> 5;
  unsigned state = 1;
  // long
#pragma acc serial copy(state)
  for (long i = 0; i < steps; i++)
    state = state * state + i;
  printf("%u\n", state);
}

static void (*earlier)(int);

static void pass_on(int signal) { earlier(signal); }

static void chain_handler(void) {
  increment();
  earlier = signal(SIGSEGV, pass_on);
  write_to_null(acc_async_sync);
}

static void say_handled(int signal) {
  puts("handled");
  exit(0);
}

int main(int argc, char **argv) {
#define ON(name) if (strcmp(argv[1], name) == 0)
  signal(SIGINT, SIG_DFL);
  ON("increment") increment();
  ON("full") fill_device();
  ON("pieces") fill_by_pieces();
  ON("pieces-freed") fill_and_free();
  ON("null-chained") chain_handler();
  ON("fork-pinned") fork_with_pinned();
  ON("interrupt-kernel") interrupt_kernel();
  ON("null") write_to_null(acc_async_sync);
  ON("trap") trap();
  ON("divide") divide();
  ON("recurse") recurse(atol(argv[2]));
  ON("exit") print_later(), exit(3);
  ON("exit-after-fault") write_to_null(1), exit(0);
  ON("fork-first") in_child(increment);
  ON("fork-idle") print_later(), in_child(do_nothing);
  ON("fork-device") increment(), in_child(increment);
  ON("fork-cores") increment(), in_child(use_cores);
  ON("fork-counted") acc_get_num_devices(acc_device_nvidia), in_child(increment);
  ON("interrupt") interrupt();
  ON("interrupt-handled") signal(SIGINT, say_handled), interrupt();
  return 0;
}
