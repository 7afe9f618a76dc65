// The runtime locks no memory unasked, and copies memory that others have locked
// in part.
// DEVICES: nvidia
#include "check.h"
#include "driver.h"

#include <string.h>

enum { N = 1 << 18, LARGE = 5 << 20 };

static int lock(void *start, size_t bytes) {
  return CUDA(cuMemHostRegister_v2, (void *, size_t, unsigned), start, bytes, 1);
}

static int unlock(void *start) { return CUDA(cuMemHostUnregister, (void *), start); }

static void own_calls_work_on_mapped_memory(void) {
  int *a = noisy(2 * N);
  void *device = acc_malloc(2 * N * sizeof *a);
#pragma acc data copyin(a[0:N])
  for (int step = 0; step < 8; step++) {
#pragma acc update self(a[0:N])
    CHECK(CUDA(cuMemcpyHtoD_v2, (void *, void *, size_t), device, a, 2 * N * sizeof *a) == 0);
    CHECK(lock(a, N * sizeof *a) == 0 && unlock(a) == 0);
  }
  acc_free(device);
}

// Elements `first` to `end` are locked, and so are some further on.
static void copy_partly_locked(int n, int first, int end) {
  int *a = noisy(n), *later = a + end + 3000;
  CHECK(lock(a + first, (end - first) * sizeof *a) == 0 && lock(later, 20000) == 0);
#pragma acc enter data copyin(a[0:n]) async(1)
#pragma acc wait(1)
  memset(a, 0, n * sizeof *a);
  int(*rows)[512] = (int(*)[512])a;
#pragma acc update self(rows[0:400][3:100])
  CHECK_EACH(i, 400 * 512, a[i] == (i % 512 >= 3 && i % 512 < 103 ? noise(i) : 0));
#pragma acc exit data copyout(a[0:n])
  CHECK_EACH(i, n, a[i] == noise(i));
  CHECK(unlock(a + first) == 0 && unlock(later) == 0);
  free(a);
}

int main(void) {
  acc_init(acc_device_nvidia);
  own_calls_work_on_mapped_memory();
  copy_partly_locked(N, 0, 2048);
  copy_partly_locked(N, 0, 777);
  copy_partly_locked(N, 5000, 9001);
  copy_partly_locked(LARGE, 0, 10001);
  copy_partly_locked(LARGE, 5000, 9001);
  return finish();
}
