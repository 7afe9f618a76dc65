// A program may destroy a stream that it has lent, or reset the GPU, and then
// clean up and exit. Each ending runs in a process of its own.
// DEVICES: nvidia
// FLAGS: -gpu=pinned
#include "check.h"
#include "driver.h"

#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 17 };
static int a[N];

static void work(int queue) {
#pragma acc enter data copyin(a) async(queue)
#pragma acc parallel loop present(a) async(queue)
  for (int i = 0; i < N; i++)
    a[i] = i;
}

// Only the program waits, so the runtime takes the queue to be busy.
static void lend_and_destroy(int queue) {
  void *stream = NULL;
  CHECK(CUDA(cuStreamCreate, (void **, unsigned), &stream, 1) == 0);
  acc_set_cuda_stream(queue, stream);
  work(queue);
  CHECK(CUDA(cuStreamSynchronize, (void *), stream) == 0);
  CHECK(CUDA(cuStreamDestroy_v2, (void *), stream) == 0);
}

static void reset(void) {
  const int number = acc_get_device_num(acc_device_nvidia);
  CHECK(CUDA(cuDevicePrimaryCtxReset_v2, (int), number) == 0);
}

static void clean_up(void *block) {
#pragma acc exit data delete(a) finalize
  acc_free(block);
#pragma acc wait
  acc_shutdown(acc_device_nvidia);
}

enum { ENDINGS = 8, USES_AFTER_RESET = 7 };

static void end(int ending) {
  acc_set_device_num(0, acc_device_nvidia);
  // A reset before the first directive loses nothing.
  if (ending == 6)
    reset();
  void *block = acc_malloc(100);
  if (ending < 2) {
    lend_and_destroy(1);
    lend_and_destroy(1);
  } else if (ending == 2) {
    lend_and_destroy(acc_async_sync);
  } else if (ending == 3) {
    lend_and_destroy(acc_async_sync);
    acc_shutdown(acc_device_nvidia);
    work(acc_async_sync);
  } else {
    acc_get_cuda_stream(1);
    work(1);
    work(acc_async_sync);
    reset();
  }
  if (ending == 1 || ending == 5)
    clean_up(block);
  if (ending == USES_AFTER_RESET)
    work(acc_async_sync);
}

int main(void) {
  for (int ending = 0; ending < ENDINGS; ending++) {
    fflush(stdout);
    if (fork() == 0) {
      failures = 0;
      end(ending);
      exit(failures ? 2 : 0);
    }
    int status = 0;
    wait(&status);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != (ending == USES_AFTER_RESET)) {
      printf("ending %d gave the status %#x\n", ending, status);
      failures++;
    }
  }
  return finish();
}
