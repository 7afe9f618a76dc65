// A repeated copy may become a swap. Whatever breaks the pattern, and whenever,
// finds both arrays as the copy would have left them, borders included.
#include "check.h"

#include <openacc.h>
#include <string.h>

enum { PLANES = 6, ROWS = 9, COLUMNS = 21, SIZE = PLANES * ROWS * COLUMNS };
enum { STEPS = 10 };

enum interruption {
  NONE,
  DOWNLOAD_SOURCE,
  DOWNLOAD_TARGET,
  UPLOAD_SOURCE,
  UPLOAD_TARGET,
  READ_SOURCE,
  WRITE_TARGET,
  FILL_LESS,
  COPY_AGAIN,
  KEEP_ADDRESS,
  OTHER_QUEUE,
  INTERRUPTIONS
};

struct run {
  int on_device, planes, rows, columns;
  int *u, *next;
  long seen;
};

// The box leaves out the ends of each axis that is longer than 1.
#define EACH_INSIDE(i, count) (int i = (count) > 1; i < (count) - ((count) > 1); i++)

static void sweep(struct run r, int columns) {
  const int *u = r.u;
  int *next = r.next;
#pragma acc parallel loop collapse(3) present(u, next) if(r.on_device)
  for EACH_INSIDE(i, r.planes)
    for EACH_INSIDE(j, r.rows)
      for (int k = 1; k < columns - 1; k++) {
        const int at = (i * r.rows + j) * r.columns + k;
        next[at] = (3 * u[at - 1] + u[at + 1] + 1) % 1009;
      }
}

static void copy_back(struct run r) {
  int *u = r.u;
  const int *next = r.next;
#pragma acc parallel loop collapse(3) present(u, next) if(r.on_device)
  for EACH_INSIDE(i, r.planes)
    for EACH_INSIDE(j, r.rows)
      for (int k = 1; k < r.columns - 1; k++) {
        const int at = (i * r.rows + j) * r.columns + k;
        u[at] = next[at];
      }
}

static long weigh(const int *a) {
  long sum = 0;
  for (int i = 0; i < SIZE; i++)
    sum += (long)a[i] * noise(i);
  return sum;
}

static long interrupt(struct run r, enum interruption how) {
  int *u = r.u, *next = r.next;
  long sum = 0;
  switch (how) {
  case DOWNLOAD_SOURCE:
#pragma acc update self(next[0:SIZE]) if(r.on_device)
    return weigh(next);
  case DOWNLOAD_TARGET:
#pragma acc update self(u[0:SIZE]) if(r.on_device)
    return weigh(u);
  case UPLOAD_SOURCE:
    next[0] = 77;
#pragma acc update device(next[0:1]) if(r.on_device)
    break;
  case UPLOAD_TARGET:
    memset(u, 0, SIZE / 2 * sizeof *u);
#pragma acc update device(u[0:SIZE / 2]) if(r.on_device)
    break;
  case READ_SOURCE:
#pragma acc parallel loop reduction(+:sum) present(next) if(r.on_device)
    for (int i = 0; i < SIZE; i++)
      sum += (long)next[i] * i;
    break;
  case WRITE_TARGET:
#pragma acc parallel loop present(u) if(r.on_device)
    for (int i = 0; i < SIZE; i += 3)
      u[i] = i;
    break;
  case FILL_LESS:
    sweep(r, r.columns - 1);
    copy_back(r);
    break;
  case COPY_AGAIN:
    copy_back(r);
    break;
  case OTHER_QUEUE:
#pragma acc update self(next[0:SIZE]) async(1) if(r.on_device)
#pragma acc wait(1)
    return weigh(next);
  default:
    break;
  }
  return sum;
}

static struct run solve(struct run r, enum interruption how, int when) {
  int *u = r.u = noisy(SIZE), *next = r.next = noisy(SIZE + 5) + 5;
  int *kept = NULL;
#pragma acc data copy(u[0:SIZE], next[0:SIZE]) if(r.on_device)
  {
    for (int step = 0; step < 2 * STEPS; step++) {
      if (step % 2 == 0)
        sweep(r, r.columns);
      else
        copy_back(r);
      if (step == when && how == KEEP_ADDRESS)
        kept = r.on_device ? acc_deviceptr(u) : u;
      if (step == when)
        r.seen = interrupt(r, how);
    }
    if (kept) {
#pragma acc parallel loop deviceptr(kept) if(r.on_device)
      for (int i = 0; i < SIZE; i++)
        kept[i] += 1;
    }
  }
  return r;
}

// A pointer on the device must go on leading to the array's values.
static void keep_attached(void) {
  struct {
    int *u;
  } holder = {noisy(SIZE)}, *list = &holder;
  int *u = holder.u, *next = noisy(SIZE), last = 0;
#pragma acc data copyin(holder, holder.u[0:SIZE], next[0:SIZE])
  {
    for (int step = 0; step < STEPS + 1; step++) {
#pragma acc parallel loop
      for (int i = 0; i < SIZE; i++)
        next[i] = u[i] + 1;
#pragma acc parallel loop
      for (int i = 0; i < SIZE; i++)
        u[i] = next[i];
    }
#pragma acc parallel loop reduction(+:last)
    for (int i = 0; i < opaque(1); i++)
      last += list[i].u[7];
  }
  CHECK(last == noise(7) + STEPS + 1);
}

int main(void) {
  const struct run shapes[] = {{0, PLANES, ROWS, COLUMNS},
                               {0, 1, PLANES * ROWS, COLUMNS},
                               {0, 1, 1, SIZE}};
  for (int shape = 0; shape < 3; shape++)
    for (int how = 0; how < INTERRUPTIONS; how++)
      // After a sweep, after a copy, and after the last copy.
      for (int when = STEPS; when < 2 * STEPS; when += when % 2 ? 8 : 1) {
        struct run r = shapes[shape];
        const struct run want = solve(r, how, when);
        r.on_device = 1;
        const struct run got = solve(r, how, when);
        const int before = failures;
        CHECK(got.seen == want.seen);
        CHECK_EACH(i, SIZE, got.u[i] == want.u[i]);
        CHECK_EACH(i, SIZE, got.next[i] == want.next[i]);
        if (failures != before)
          printf("shape %d, interruption %d at %d\n", shape, how, when);
      }
  keep_attached();
  return finish();
}
