// Some GPUs keep all managed memory from the host while any kernel runs. The
// host must still be able to use the heap after each construct.
// DEVICES: nvidia
// FLAGS: -gpu=managed
// ENV: MOCK_CUDA_CONCURRENT=0
#include "check.h"

enum { N = 4096, STEPS = 40 };
static float field[N];

int main(void) {
  volatile int *log = calloc(3 * STEPS, sizeof *log);
  int *heap = calloc(N, sizeof *heap);
#pragma acc data copy(field)
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      field[i] += 1;
    log[3 * step] = 1;
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      heap[i] += 1;
    log[3 * step + 1] = 1;
    volatile int *fresh = malloc(1 << 20);
    *fresh = 1;
    log[3 * step + 2] = *fresh;
    free((void *)fresh);
#pragma acc wait(1)
  }
  CHECK_EACH(i, 3 * STEPS, log[i] == 1);
  return finish();
}
