// Each thread that the runtime starts can be kept on one CPU. The program's own
// thread stays free, since its later threads would inherit the binding.
// FLAGS: -acc=multicore
// DEVICES: multicore
// ENV: GANGWAY_BIND_THREADS=1
// ENV: ACC_NUM_CORES=3
#define _GNU_SOURCE
#include "check.h"

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

static int cpus_of(int thread) {
  cpu_set_t cpus;
  return sched_getaffinity(thread, sizeof cpus, &cpus) ? 0 : CPU_COUNT(&cpus);
}

int main(void) {
  const int allowed = cpus_of(0);
  int sum = 0, bound = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < 1000; i++)
    sum += i;
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(threads));) {
    const int thread = atoi(entry->d_name);
    bound += thread != 0 && thread != getpid() && cpus_of(thread) == 1;
  }
  CHECK(sum == 499500 && bound == 2 && cpus_of(0) == allowed);
  return finish();
}
