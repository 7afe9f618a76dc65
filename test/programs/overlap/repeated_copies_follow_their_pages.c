// Copies of pinned memory must reach the pages that the program has now, and a
// forked child must still see them.
// FLAGS: -gpu=pinned
#include "check.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 17, BYTES = N * sizeof(int), ROUNDS = 4 };

static int *map(void *at, size_t bytes) {
  return mmap(at, bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
}

static void go_round(int *a, int term) {
  for (int i = 0; i < N; i++)
    a[i] = i + term;
#pragma acc update device(a[0:N]) async(1)
#pragma acc parallel loop present(a[0:N]) async(1)
  for (int i = 0; i < N; i++)
    a[i] *= 2;
#pragma acc update self(a[0:N]) async(1)
#pragma acc wait(1)
  CHECK_EACH(i, N, a[i] == 2 * (i + term));
}

int main(void) {
  int *a = map(NULL, BYTES);
  for (int change = 0; change < 4; change++) {
#pragma acc enter data create(a[0:N])
    for (int round = 0; round < ROUNDS; round++)
      go_round(a, round);
    if (change == 0) {
      munmap(a, BYTES);
      map(a, BYTES);
    } else if (change == 1) {
      map(a + N / 2, BYTES / 8);
    } else if (change == 2) {
      madvise(a, BYTES, MADV_DONTNEED);
    } else {
      int status = 1;
      if (fork() == 0)
        _exit(a[N / 2] != N + 2 * (ROUNDS - 1));
      wait(&status);
      CHECK(status == 0);
    }
    go_round(a, 100);
#pragma acc exit data delete(a[0:N])
  }
  return finish();
}
