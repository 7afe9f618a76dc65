// Each lane frees its block, but a GPU's lanes hold theirs at the same time.
// DEVICES: emulated
// STOPS: the device's heap is full, with as many lanes at once as a GPU runs
#include <stdlib.h>

int main(void) {
  int refused = 0;
#pragma acc parallel loop reduction(+ : refused)
  for (int i = 0; i < 50000; i++) {
    volatile int *block = malloc(400);
    if (block)
      block[i % 100] = i;
    refused += !block;
    free((void *)block);
  }
  return refused != 0;
}
