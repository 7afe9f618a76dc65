// What generated time loops call between their kernels. The compiler cannot see
// into these, and they reach the device's memory as other libraries do. The serial
// twin runs first.
#include "harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { MOST_KEPT = 64 };
// As timeloops.py numbers them.
enum Means { BY_API, BY_CUDA, BY_KEPT_POINTERS, BY_MPI };

// The values that the serial twin noted before any error, and how many of them the
// other has reached.
static int *notes, noted, checked, is_doomed, has_differed;
static struct Kept {
  char *host, *device;
  int bytes;
} kept[MOST_KEPT];
static int kept_count;

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(2);
}

// This must not ask the runtime, which could then finish work that it still owes.
static int runs_on(const char *device) {
  const char *chosen = getenv("ACC_DEVICE_TYPE");
  if (!chosen)
    fail("set ACC_DEVICE_TYPE");
  return strcmp(chosen, device) == 0;
}

void reset_services(void) { noted = checked = is_doomed = has_differed = kept_count = 0; }

int rounds(void) { return getenv("ROUNDS") ? atoi(getenv("ROUNDS")) : 3; }

// A number from `low` to `high` that depends only on the arguments.
int drawn(int round, int salt, int low, int high) {
  const uint64_t bits = (round + ((uint64_t)salt << 20)) * 0x9e3779b97f4a7c15;
  return low + ((bits ^ bits >> 32) * 0xd6e8feb86659fd93 >> 33) % (high - low + 1);
}

// Stands for output. Both twins must note the same values, in the same order.
void note(int twin, int value) {
  if (twin == SERIAL) {
    if (!is_doomed) {
      notes = realloc(notes, (noted + 1) * sizeof *notes);
      notes[noted++] = value;
    }
    return;
  }
  if ((checked >= noted || notes[checked] != value) && !has_differed++)
    fprintf(stderr, "wrong note %d: %s\n", checked,
            checked < noted ? "another value" : "the serial twin had stopped");
  if (++checked == noted && is_doomed)
    fputs("due\n", stderr);
}

void digest(int twin, const void *data, int bytes) {
  unsigned hash = 0;
  for (int i = 0; i < bytes; i++)
    hash = 31 * hash + ((const unsigned char *)data)[i];
  note(twin, hash);
}

void end_round(int twin) {
  kept_count = 0;
  if (twin != SERIAL)
    fputs("round\n", stderr);
}

// The accelerated twin must stop here, with no later note and no earlier one missing.
void doom(int twin, int needs_own_memory) {
  (void)twin;
  if (!is_doomed && (!needs_own_memory || runs_on("nvidia") || runs_on("emulated"))) {
    is_doomed = 1;
    fputs("doomed\n", stderr);
  }
}

// Remembers where an array is on the device, as a library's plan does.
void keep(int twin, void *host, int bytes) {
  if (twin != SERIAL)
    kept[kept_count++] = (struct Kept){host, acc_deviceptr(host), bytes};
}

static void *on_device(char *host, int means) {
  if (means != BY_KEPT_POINTERS)
    return acc_deviceptr(host) ? acc_deviceptr(host) : host;
  for (const struct Kept *k = kept; k < kept + kept_count; k++)
    if ((uintptr_t)host - (uintptr_t)k->host < (uintptr_t)k->bytes)
      return k->device + (host - k->host);
  return host;
}

static void copy_with_cuda(void *to, void *from, size_t bytes) {
  static void *driver, *context;
#define CUDA(name, parameters) ((int(*) parameters)dlsym(driver, name))
  if (!driver && (!(driver = dlopen("libcuda.so.1", RTLD_NOW)) ||
                  CUDA("cuDevicePrimaryCtxRetain", (void **, int))(&context, 0)))
    fail("cannot open CUDA");
  if (CUDA("cuCtxPushCurrent_v2", (void *))(context) ||
      CUDA("cuMemcpy", (void *, void *, size_t))(to, from, bytes) ||
      CUDA("cuStreamSynchronize", (void *))(NULL) ||
      CUDA("cuCtxPopCurrent_v2", (void **))(&context))
    fail("a copy by CUDA failed");
}

#ifdef WITH_MPI
static int has_mpi;

static int copy_with_mpi(void *to, void *from, int bytes) {
  if (!has_mpi++)
    MPI_Init(NULL, NULL);
  return MPI_Sendrecv(from, bytes, MPI_BYTE, 0, 0, to, bytes, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                      MPI_STATUS_IGNORE) == MPI_SUCCESS;
}
#endif

void end_services(void) {
#ifdef WITH_MPI
  if (has_mpi)
    MPI_Finalize();
#endif
}

// Copies between the device's copies of two places, or the host's where there is none.
void exchange(int twin, void *to, void *from, int bytes, int means) {
  if (twin == ACCELERATED) {
    to = on_device(to, means);
    from = on_device(from, means);
  }
#ifdef WITH_MPI
  if (twin != SERIAL && means == BY_MPI && copy_with_mpi(to, from, bytes))
    return;
#endif
  if (twin != SERIAL && means == BY_API)
    acc_memcpy_device(to, from, bytes);
  else if (twin != SERIAL && runs_on("nvidia"))
    copy_with_cuda(to, from, bytes);
  else
    memcpy(to, from, bytes);
}
