// Runs the two twins of a generated C or C++ program from the same inputs, and
// compares what they leave.
#include "check.h"

#include <math.h>
#include <string.h>

// Only the accelerated twins are worth the optimiser's time.
#define UNOPTIMISED __attribute__((optnone, noinline))

static inline long max(long a, long b) { return a > b ? a : b; }
static inline long min(long a, long b) { return a < b ? a : b; }

enum Type { INT, LONG, FLOAT, DOUBLE };

struct Array {
  const char *name;
  enum Type type;
  int count, limit, cumulative;
  // Where a static array is.
  void *global;
};

enum { MOST_ARRAYS = 64, MOST_RESULTS = 16 };

static size_t bytes(const struct Array *array) {
  return (size_t)array->count * (array->type == INT || array->type == FLOAT ? 4 : 8);
}

static double element(enum Type type, const void *data, int i) {
  return type == INT     ? ((const int *)data)[i]
         : type == LONG  ? ((const long *)data)[i]
         : type == FLOAT ? ((const float *)data)[i]
                         : ((const double *)data)[i];
}

UNOPTIMISED static void fill(const struct Array *array, void *data, int seed) {
  int sum = 0;
  for (int i = 0; i < array->count; i++) {
    int value = (noise(i + 7919 * seed) * 1000 + noise(3 * i)) % array->limit;
    if (array->cumulative) {
      int length = value * (noise(i) % 4) / 3;
      value = sum;
      sum += length;
    }
    switch (array->type) {
    case INT: ((int *)data)[i] = value; break;
    case LONG: ((long *)data)[i] = value; break;
    case FLOAT: ((float *)data)[i] = value; break;
    case DOUBLE: ((double *)data)[i] = value; break;
    }
  }
}

UNOPTIMISED static void same(const char *program, const char *name, enum Type type,
                             const void *got, const void *want, int count) {
  for (int i = 0; i < count; i++)
    if (element(type, got, i) != element(type, want, i)) {
      printf("%s: %s, element %d: %.17g should be %.17g\n", program, name, i,
             element(type, got, i), element(type, want, i));
      failures++;
      return;
    }
}

// Some arrays start one element past a boundary that wide accesses need.
static size_t misalignment(const struct Array *array, int k) {
  return noise(array->count + k) % 8 ? 0 : bytes(array) / array->count;
}

typedef void Twins(int accelerated, void **arrays, double *results);

// `arrays` ends with one that has no name.
UNOPTIMISED static void compare(const char *program, Twins *run, const struct Array *arrays) {
  void *data[2][MOST_ARRAYS];
  double results[2][MOST_RESULTS] = {{0}};
  for (int twin = 0; twin < 2; twin++) {
    for (int k = 0; arrays[k].name; k++) {
      data[twin][k] = (char *)malloc(bytes(&arrays[k]) + 8) + misalignment(&arrays[k], k);
      fill(&arrays[k], arrays[k].global ? arrays[k].global : data[twin][k], k);
    }
    run(twin, data[twin], results[twin]);
    for (int k = 0; arrays[k].name; k++)
      if (arrays[k].global)
        memcpy(data[twin][k], arrays[k].global, bytes(&arrays[k]));
  }
  for (int k = 0; arrays[k].name; k++) {
    same(program, arrays[k].name, arrays[k].type, data[1][k], data[0][k], arrays[k].count);
    for (int twin = 0; twin < 2; twin++)
      free((char *)data[twin][k] - misalignment(&arrays[k], k));
  }
  same(program, "results", DOUBLE, results[1], results[0], MOST_RESULTS);
  // A later crash must not lose the report.
  fflush(stdout);
}
