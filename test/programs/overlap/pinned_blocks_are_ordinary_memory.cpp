// Under -gpu=pinned, large blocks come from a heap of their own. Any code may
// resize or free them, a forked child has its own, and static arrays are pinned too.
// FLAGS: -gpu=pinned
#include "check.h"

#include <cstdint>
#include <cstring>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

constexpr int N = 1 << 18;
static int fixed[N], initialised[N] = {1};

static void go_round(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma acc parallel loop copy(a[0:n]) async(1)
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#pragma acc wait(1)
  CHECK_EACH(i, n, a[i] == 2 * i);
}

int main() {
  // This one is older than the device.
  int *a = static_cast<int *>(malloc(N * sizeof *a));
  go_round(a, N);
  go_round(fixed, N);
  CHECK(initialised[0] == 1);
  go_round(initialised, N);
  go_round(std::vector<int>(N).data(), N);

  CHECK(malloc_usable_size(a) >= N * sizeof *a);
  a = static_cast<int *>(realloc(a, 3 * N * sizeof *a));
  CHECK_EACH(i, N, a[i] == 2 * i);
  go_round(a, 3 * N);
  a = static_cast<int *>(realloc(a, 9 * sizeof *a));
  CHECK_EACH(i, 9, a[i] == 2 * i);
  free(a);

  // It takes the place of a block that was written.
  a = static_cast<int *>(calloc(opaque(N), sizeof *a));
  CHECK_EACH(i, N, a[i] == 0);
  int status = 1;
  if (fork() == 0) {
    a[0] = 7;
    fixed[1] = 7;
    free(a);
    _exit(std::vector<int>(opaque(40 * N), 3).back() != 3);
  }
  wait(&status);
  CHECK(status == 0 && a[0] == 0 && fixed[1] == 2);
  go_round(a, N);
  free(a);

  void *aligned = aligned_alloc(opaque(1 << 16), N * sizeof *a);
  CHECK(reinterpret_cast<uintptr_t>(aligned) % (1 << 16) == 0);
  free(aligned);

  // The C library enlarges a line's buffer itself.
  size_t room = N;
  char *line = static_cast<char *>(malloc(room));
  std::vector<char> text(3 * N, 'x');
  FILE *file = fmemopen(text.data(), text.size(), "r");
  CHECK(getline(&line, &room, file) == 3 * N && line[3 * N - 1] == 'x');
  fclose(file);
  free(line);
  return finish();
}
