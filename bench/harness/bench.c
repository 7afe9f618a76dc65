#include "bench.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Arrays are filled and summed in parts, each on a thread. The number is fixed
// so that a checksum does not depend on the machine.
enum { PARTS = 16 };

enum type { BYTE, INT, FLOAT, DOUBLE };
static const size_t SIZES[] = {1, sizeof(int), sizeof(float), sizeof(double)};

struct part {
  void *array;
  enum type type;
  size_t first, end;
  uint64_t seed;
  double low, high, sum;
};

static int repetitions, warm_ups, started;
static double *times, last_start;

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

// A number in [0, 1) that depends on nothing but its arguments.
static double uniform(uint64_t seed, uint64_t index) {
  uint64_t bits = (index + (seed << 40)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return (int64_t)(bits >> 11) * 0x1p-53;
}

static void *fill_part(void *argument) {
  const struct part part = *(struct part *)argument;
  for (size_t i = part.first; i < part.end; i++) {
    const double x = part.low + (part.high - part.low) * uniform(part.seed, i);
    if (part.type == DOUBLE)
      ((double *)part.array)[i] = x;
    else if (part.type == FLOAT)
      ((float *)part.array)[i] = x;
    else if (part.type == INT)
      ((int *)part.array)[i] = x;
    else
      ((unsigned char *)part.array)[i] = x;
  }
  return NULL;
}

static void *sum_part(void *argument) {
  struct part *part = argument;
  double sum = 0;
  for (size_t i = part->first; i < part->end; i++)
    sum += uniform(0, i) * (part->type == DOUBLE  ? ((double *)part->array)[i]
                            : part->type == FLOAT ? ((float *)part->array)[i]
                            : part->type == INT   ? ((int *)part->array)[i]
                                                  : ((uint8_t *)part->array)[i]);
  part->sum = sum;
  return NULL;
}

static double in_parts(void *(*work)(void *), struct part whole) {
  struct part parts[PARTS];
  pthread_t threads[PARTS];
  for (int p = 0; p < PARTS; p++) {
    parts[p] = whole;
    parts[p].first = whole.end * p / PARTS;
    parts[p].end = whole.end * (p + 1) / PARTS;
    if (pthread_create(&threads[p], NULL, work, &parts[p]))
      fail("cannot start a thread");
  }
  double sum = 0;
  for (int p = 0; p < PARTS; p++) {
    pthread_join(threads[p], NULL);
    sum += parts[p].sum;
  }
  return sum;
}

static void *seeded(enum type type, size_t count, double low, double high) {
  static uint64_t arrays;
  void *array = malloc(count * SIZES[type]);
  if (!array)
    fail("not enough memory for the inputs");
  in_parts(fill_part,
           (struct part){array, type, 0, count, ++arrays, low, high, 0});
  return array;
}

double *bench_doubles(size_t count, double low, double high) {
  return seeded(DOUBLE, count, low, high);
}

float *bench_floats(size_t count, double low, double high) {
  return seeded(FLOAT, count, low, high);
}

int *bench_ints(size_t count, int low, int high) {
  return seeded(INT, count, low, high);
}

unsigned char *bench_bytes(size_t count) { return seeded(BYTE, count, 1, 256); }

void bench_check(double value) { printf("check %.17g\n", value); }

static void check_array(enum type type, const void *array, size_t count) {
  const struct part whole = {.array = (void *)array, .type = type, .end = count};
  bench_check(in_parts(sum_part, whole));
}

void bench_check_doubles(const double *array, size_t count) {
  check_array(DOUBLE, array, count);
}

void bench_check_floats(const float *array, size_t count) {
  check_array(FLOAT, array, count);
}

void bench_check_ints(const int *array, size_t count) {
  check_array(INT, array, count);
}

void bench_check_bytes(const unsigned char *array, size_t count) {
  check_array(BYTE, array, count);
}

int bench_start(int argc, char **argv) {
  if (argc != 3 || atoi(argv[1]) < 1 || atoi(argv[2]) < 1)
    fail("expected two positive numbers: SIZE REPETITIONS");
  repetitions = atoi(argv[2]);
  warm_ups = 1 + repetitions / 5;
  times = calloc(warm_ups + repetitions, sizeof *times);
  if (!times)
    fail("too many repetitions");
  return atoi(argv[1]);
}

// Lets the runner time this program alone, while it sets up several at once.
static void pause_if_asked(void) {
  if (getenv("BENCH_PAUSE")) {
    puts("paused");
    fflush(stdout);
    getchar();
  }
}

int bench_repeat(void) {
  if (started == 0)
    pause_if_asked();
  const double now = seconds();
  if (started > 0)
    times[started - 1] = now - last_start;
  last_start = now;
  if (started++ < warm_ups + repetitions)
    return 1;
  pause_if_asked();
  return 0;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

int bench_finish(void) {
  if (started != warm_ups + repetitions + 1)
    fail("the version did not run all of its repetitions");
  qsort(times + warm_ups, repetitions, sizeof *times, ascending);
  printf("seconds %.9g\n", times[warm_ups + repetitions / 2]);
  return 0;
}
