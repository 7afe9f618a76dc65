// Prints the microseconds that some ways of moving 256 MiB take, with their
// allocation on the device. Each is the least of a few runs.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROWS = 8192, WIDTH = 4096, N = ROWS * WIDTH, RUNS = 3 };

static double fixed[N], *heap, *result, *joined[ROWS], *allocated[ROWS];

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static void round_trip(double *a) {
#pragma acc enter data copyin(a[0:N])
#pragma acc exit data copyout(a[0:N])
}

static void round_trip_of_rows(double **a) {
#pragma acc enter data copyin(a[0:ROWS][0:WIDTH])
#pragma acc exit data copyout(a[0:ROWS][0:WIDTH])
}

static void polynomial(const double *in, double *out) {
#pragma acc parallel loop copyin(in[0:N]) copyout(out[0:N])
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int k = 0; k < 1000; k++)
      sum = sum * in[i] + 1;
    out[i] = sum;
  }
}

#define TIME(name, work)                                                       \
  do {                                                                         \
    double least = 1e9;                                                        \
    for (int run = 0; run < RUNS; run++) {                                     \
      const double start = seconds();                                          \
      work;                                                                    \
      const double time = seconds() - start;                                   \
      least = time < least ? time : least;                                     \
    }                                                                          \
    printf("%s %.0f\n", name, 1e6 * least);                                    \
  } while (0)

int main(void) {
  heap = malloc(N * sizeof *heap);
  result = calloc(N, sizeof *result);
  if (!heap || !result)
    return 1;
  for (int row = 0; row < ROWS; row++) {
    joined[row] = heap + row * WIDTH;
    if (!(allocated[row] = malloc(WIDTH * sizeof *heap)))
      return 1;
    for (int i = 0; i < WIDTH; i++)
      fixed[row * WIDTH + i] = joined[row][i] = allocated[row][i] = i % 2;
  }
  acc_init(acc_get_device_type());
  TIME("heap", round_trip(heap));
  TIME("static", round_trip(fixed));
  TIME("joined", round_trip_of_rows(joined));
  TIME("allocated", round_trip_of_rows(allocated));
  TIME("region", polynomial(heap, result));
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong |= result[i] != (i % 2 ? 1000 : 1) || fixed[i] != i % 2 ||
             allocated[i / WIDTH][i % WIDTH] != i % 2;
  return wrong;
}
