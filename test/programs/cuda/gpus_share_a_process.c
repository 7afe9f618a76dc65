// Each GPU maps a part of one pinned array, with a halo. CUDA's current device
// follows OpenACC's, and copies between GPUs are direct. One GPU plays both.
// DEVICES: nvidia
// FLAGS: -gpu=pinned
#include "check.h"
#include "driver.h"

#include <string.h>
#include <sys/mman.h>

enum { HALF = 1 << 17, HALO = 1500, PART = HALF + HALO };

static int last;

static int cuda_device(void) {
  int number = -1;
  CUDA(cuCtxGetDevice, (int *), &number);
  return number;
}

static void current_device_follows(void) {
  acc_set_device_num(last, acc_device_nvidia);
  CHECK(cuda_device() == last);
  acc_wait_all_device(0);
  CHECK(cuda_device() == last);
  CHECK(acc_get_property(0, acc_device_nvidia, acc_property_free_memory) > 0);
  CHECK(cuda_device() == last);

#pragma acc set device_num(0)
  CHECK(cuda_device() == 0);
  void *block = acc_malloc(8);
  static int x[64];
#pragma acc data copy(x)
  {
#pragma acc parallel loop
    for (int i = 0; i < 64; i++)
      x[i] = i;
#pragma acc set device_num(last)
  }
  CHECK(cuda_device() == last);
  acc_free(block);
  CHECK(cuda_device() == last);
}

static void parts_overlap(int first_to_leave) {
  // Unlike the heap, these pages are pinned only while they are mapped.
  int *a = mmap(NULL, 2 * HALF * sizeof *a, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 2 * HALF; i++)
    a[i] = noise(i);
  const int gpus[2] = {0, last}, starts[2] = {0, last ? HALF - HALO : PART};
  const int lengths[2] = {PART, 2 * HALF - starts[1]};
  for (int part = 0; part < 2; part++) {
    acc_set_device_num(gpus[part], acc_device_nvidia);
#pragma acc enter data copyin(a[starts[part]:lengths[part]])
  }
  memset(a, 0, 2 * HALF * sizeof *a);
  // The first to leave must not unlock what the other is still copying.
  for (int turn = 0; turn < 4; turn++) {
    const int part = (first_to_leave + turn) % 2;
    acc_set_device_num(gpus[part], acc_device_nvidia);
    if (turn < 2) {
#pragma acc update self(a[starts[part]:lengths[part]]) async(1)
    } else {
#pragma acc exit data delete(a[starts[part]:lengths[part]])
    }
  }
  acc_wait_all_device(0);
  acc_wait_all_device(last);
  CHECK_EACH(i, 2 * HALF, a[i] == noise(i));
  // Nothing is left locked.
  CHECK(CUDA(cuMemHostRegister_v2, (void *, size_t, unsigned), a, 2 * HALF * sizeof *a, 1) == 0);
  CHECK(CUDA(cuMemHostUnregister, (void *), a) == 0);
}

static void copies_go_between(void) {
  enum { N = 5000 };
  static int to[N];
  int *from = noisy(N);
  acc_set_device_num(0, acc_device_nvidia);
  acc_copyin(from, sizeof to);
  acc_set_device_num(last, acc_device_nvidia);
  acc_copyin(to, sizeof to);
  acc_memcpy_d2d_async(to, from, sizeof to, last, 0, 2);
  CHECK(cuda_device() == last);
  if (on_mock())
    CHECK(mock_calls("direct copy") == last && !acc_async_test_device(2, 0));
  acc_wait_device(2, 0);
  acc_update_self(to, sizeof to);
  CHECK_EACH(i, N, to[i] == noise(i));

  to[7] = -7;
  acc_update_device(to, sizeof to);
  acc_memcpy_d2d(from, to, sizeof to, 0, last);
  acc_set_device_num(0, acc_device_nvidia);
  acc_copyout(from, sizeof to);
  CHECK(from[7] == -7);
}

int main(void) {
  last = acc_get_num_devices(acc_device_nvidia) > 1;
  current_device_follows();
  parts_overlap(0);
  parts_overlap(1);
  copies_go_between();
  return finish();
}
