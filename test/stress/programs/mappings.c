// Many mappings are present at once. It prints what each costs among a thousand
// and among many: to make, to name in a clause, and to remove.
// DEVICES: emulated nvidia
#include "effort.h"

#include <openacc.h>
#include <time.h>

enum { WIDTH = 8, FEW = 1000 };

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

// A step that is prime to `count` visits every row.
static double cycle(double *rows, long count, long step) {
  double start = seconds();
  for (long k = 0; k < count; k++) {
    double *row = rows + k * step % count * WIDTH;
#pragma acc enter data create(row[0:WIDTH])
  }
  for (long k = 0; k < count; k++) {
    double *row = rows + k * step % count * WIDTH;
#pragma acc data present(row[0:WIDTH])
    {}
  }
  double *last = rows + (count - 1) * WIDTH;
#pragma acc serial present(last[0:WIDTH])
  last[1] = count;
#pragma acc update self(last[1:1])
  CHECK(last[1] == count);
  for (long k = 0; k < count; k++) {
    double *row = rows + k * step % count * WIDTH;
#pragma acc exit data delete(row[0:WIDTH])
  }
  CHECK(!acc_is_present(rows, 1) && !acc_is_present(last, 1));
  return (seconds() - start) / count * 1e9;
}

int main(void) {
  long many = effort(20000, 1000000), steps[] = {1, 618033};
  double *rows = calloc(many * WIDTH, sizeof *rows), among_few[2] = {0};
  // First, while the heap is tidy.
  cycle(rows, FEW, 1);
  for (int k = 0; k < 40; k++)
    among_few[k % 2] += cycle(rows, FEW, steps[k % 2]) / 20;
  for (int k = 0; k < 2; k++) {
    double among_many = cycle(rows, many, steps[k]);
    printf("%s: %.0f ns each among %d, %.0f ns among %ld: %.2f times\n",
           k ? "scattered" : "in order", among_few[k], FEW, among_many, many,
           among_many / among_few[k]);
  }
  free(rows);
  return finish();
}
