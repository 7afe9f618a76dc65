// What generated programs call to run their two twins from the same inputs, and
// to compare what they leave. harness.f90 has the same for Fortran.
#include <assert.h>
#include <math.h>
#include <openacc.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Only the accelerated twins are worth the optimiser's time.
#define UNOPTIMISED __attribute__((optnone, noinline))

static inline long max(long a, long b) { return a > b ? a : b; }
static inline long min(long a, long b) { return a < b ? a : b; }

typedef double _Complex complex;

enum Type { INT, LONG, FLOAT, DOUBLE, COMPLEX };

struct Array {
  const char *name;
  enum Type type;
  int count, limit, cumulative;
  // Where a static array is.
  void *global;
};

typedef void Twins(int accelerated, void **arrays, double *results);

// Runs and checks one program. `arrays` ends with one that has no name.
void compare(const char *program, Twins *run, const struct Array *arrays);

// Stores to device memory as a CUDA kernel would, where the runtime cannot see.
void store_unseen(void *to, void *from, size_t bytes);

// What time loops call. services.c describes each. `LENT` is the accelerated twin
// under `host_data`.
enum Twin { SERIAL, ACCELERATED, LENT };
void reset_services(void);
void end_services(void);
int rounds(void);
int drawn(int round, int salt, int low, int high);
void note(int twin, int value);
void digest(int twin, const void *data, int bytes);
void end_round(int twin);
void doom(int twin, int needs_own_memory);
void keep(int twin, void *host, int bytes);
void exchange(int twin, void *to, void *from, int bytes, int means);

// Ends the process, with the verdict on all the programs.
void conclude(void);

#ifdef __cplusplus
}
#endif
