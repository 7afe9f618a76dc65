// Fills, runs and compares generated programs. It writes to standard error, in
// order with the runtime's own lines, and verdicts.py reads them together.
#include "harness.h"

#include "../programs/check.h"

#include <string.h>
#include <unistd.h>

enum { MOST_ARRAYS = 64, MOST_RESULTS = 16 };

// Returns whether to run the program. After a crash, RESUME_AFTER names the
// last one that started. A program that takes over TIME_LIMIT seconds is ended.
int begin(const char *program) {
  static int resumed;
  const char *last = getenv("RESUME_AFTER"), *limit = getenv("TIME_LIMIT");
  if (last && !resumed) {
    resumed = strcmp(last, program) == 0;
    return 0;
  }
  fprintf(stderr, "begin %s\n", program);
  reset_services();
  alarm(limit ? atoi(limit) : 0);
  return 1;
}

void conclude(void) {
  end_services();
  fputs("end\n", stderr);
  exit(finish());
}

void store_unseen(void *to, void *from, size_t bytes) {
  // The host can reach the memory of every device but a GPU.
  const char *device = getenv("ACC_DEVICE_TYPE");
  acc_wait_all();
  if (device && strcmp(device, "nvidia") != 0)
    memcpy(to, from, bytes);
  else
    acc_memcpy_to_device(to, from, bytes);
}

static size_t size_of(enum Type type) {
  return type == COMPLEX ? 16 : type == INT || type == FLOAT ? 4 : 8;
}

static double number(enum Type type, const void *data, int i) {
  return type == INT     ? ((const int *)data)[i]
         : type == LONG  ? ((const long *)data)[i]
         : type == FLOAT ? ((const float *)data)[i]
                         : ((const double *)data)[i];
}

// interpreter.py starts from the same values.
void fill(enum Type type, void *data, int count, int seed, int limit, int cumulative) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    int value = (noise(i + 7919 * seed) * 1000 + noise(3 * i)) % limit;
    if (cumulative) {
      int length = value * (noise(i) % 4) / 3;
      value = sum;
      sum += length;
    }
    switch (type) {
    case INT: ((int *)data)[i] = value; break;
    case LONG: ((long *)data)[i] = value; break;
    case FLOAT: ((float *)data)[i] = value; break;
    case DOUBLE: ((double *)data)[i] = value; break;
    case COMPLEX: ((double _Complex *)data)[i] = value; break;
    }
  }
}

void same(const char *name, enum Type type, const void *got, const void *want, int count) {
  for (int i = 0; i < count * (type == COMPLEX ? 2 : 1); i++) {
    double a = number(type, got, i), b = number(type, want, i);
    if (a != b && !(isnan(a) && isnan(b))) {
      fprintf(stderr, "wrong %s, element %d: %.17g should be %.17g\n", name, i, a, b);
      failures++;
      return;
    }
  }
}

// Some arrays start one element past a boundary that wide accesses need.
static size_t misalignment(const struct Array *array, int k) {
  return noise(array->count + k) % 8 ? 0 : size_of(array->type);
}

void compare(const char *program, Twins *run, const struct Array *arrays) {
  if (!begin(program))
    return;
  void *data[2][MOST_ARRAYS];
  double results[2][MOST_RESULTS] = {{0}};
  for (int twin = 0; twin < 2; twin++) {
    for (int k = 0; arrays[k].name; k++) {
      const struct Array *a = &arrays[k];
      data[twin][k] = (char *)calloc(a->count + 1, size_of(a->type)) + misalignment(a, k);
      fill(a->type, a->global ? a->global : data[twin][k], a->count, k, a->limit, a->cumulative);
    }
    run(twin, data[twin], results[twin]);
    for (int k = 0; arrays[k].name; k++)
      if (arrays[k].global)
        memcpy(data[twin][k], arrays[k].global, arrays[k].count * size_of(arrays[k].type));
  }
  for (int k = 0; arrays[k].name; k++) {
    same(arrays[k].name, arrays[k].type, data[1][k], data[0][k], arrays[k].count);
    for (int twin = 0; twin < 2; twin++)
      free((char *)data[twin][k] - misalignment(&arrays[k], k));
  }
  same("results", DOUBLE, results[1], results[0], MOST_RESULTS);
}
