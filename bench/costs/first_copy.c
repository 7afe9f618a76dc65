// Prints the speed of a process's first upload and first download of 1 GiB of
// pageable memory, in bytes a second. The upload includes its allocation.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(void) {
  const size_t size = (size_t)1 << 30;
  char *array = malloc(size);
  if (!array)
    return 1;
  memset(array, 1, size);
  acc_init(acc_get_device_type());

  double start = seconds();
#pragma acc enter data copyin(array[0:size])
#pragma acc wait
  printf("upload %.0f\n", size / (seconds() - start));

  memset(array, 0, size);
  start = seconds();
#pragma acc exit data copyout(array[0:size])
  printf("download %.0f\n", size / (seconds() - start));
  return memchr(array, 0, size) != NULL;
}
