// Rows of a `T **` that lie together move in one copy. Each still has its own
// reference counts, and the bytes between them stay as the host has them.
#include "check.h"

#include <openacc.h>

enum { ROWS = 40, WIDTH = 33, ROOM = 3 * ROWS * WIDTH };

static int store[ROOM], expected[ROOM];

static void add(int **a, int first, int count, int term) {
#pragma acc parallel loop collapse(2) present(a[0:ROWS][first:count])
  for (int i = 0; i < ROWS; i++)
    for (int j = first; j < first + count; j++)
      a[i][j] += term + i;
}

static void expect(int **a, int row, int first, int count, int term) {
  for (int j = first; j < first + count; j++)
    expected[&a[row][j] - store] += term + row;
}

// The host changes all that is not mapped, which a download must not undo.
static void touch_gaps(int **a, int first, int count) {
  for (int at = 0; at < ROOM; at++) {
    int is_mapped = 0;
    for (int i = 0; i < ROWS; i++)
      is_mapped |= store + at >= a[i] + first && store + at < a[i] + first + count;
    if (!is_mapped)
      expected[at] = ++store[at];
  }
}

static void try_layout(int **a, int first, int count) {
  for (int at = 0; at < ROOM; at++)
    store[at] = expected[at] = noise(at);
#pragma acc data copy(a[0:ROWS][first:count])
  {
    add(a, first, count, 5);
    touch_gaps(a, first, count);
  }
  for (int i = 0; i < ROWS; i++)
    expect(a, i, first, count, 5);
  CHECK_EACH(at, ROOM, store[at] == expected[at]);

  // One row is present first, and another stays longer.
  int *early = a[7], *late = a[20];
#pragma acc enter data copyin(early[first:count])
#pragma acc enter data copyin(a[0:ROWS][first:count]) async(1)
#pragma acc wait(1)
#pragma acc enter data copyin(late[first:count])
#pragma acc exit data delete(early[first:count])
  for (int i = 3; i < 30; i++)
    expected[&a[i][first + 2] - store] = a[i][first + 2] = -i;
#pragma acc update device(a[3:27][first + 2:1])
  add(a, first, count, 100);
#pragma acc update self(a[10:20][first + 1:4]) async(2)
#pragma acc wait(2)
  for (int i = 10; i < 30; i++)
    CHECK(a[i][first + 4] == expected[&a[i][first + 4] - store] + 100 + i);
#pragma acc exit data copyout(a[0:ROWS][first:count])
  CHECK(acc_is_present(late + first, count * sizeof(int)));
#pragma acc parallel loop present(late[first:count])
  for (int j = first; j < first + count; j++)
    late[j] += 20;
#pragma acc exit data copyout(late[first:count])
  for (int i = 0; i < ROWS; i++)
    expect(a, i, first, count, 100);
  expect(a, 20, first, count, 0);
  CHECK_EACH(at, ROOM, store[at] == expected[at]);
}

int main(void) {
  int *a[ROWS];
  for (int layout = 0; layout < 4; layout++) {
    for (int i = 0; i < ROWS; i++) {
      const int places[] = {i * WIDTH, i * (WIDTH + 4), (ROWS - i) * WIDTH,
                            i * WIDTH + i / 9 * (i / 9) * 5};
      a[i] = store + places[layout];
    }
    try_layout(a, 0, WIDTH);
    try_layout(a, 3, WIDTH - 8);
  }

  // Pointers may lead to the same rows twice.
  for (int i = 0; i < ROWS; i++)
    a[i] = store + i % (ROWS / 2) * WIDTH;
  const size_t before = acc_get_property(0, acc_get_device_type(), acc_property_free_memory);
  long sum = 0, serial = 0;
#pragma acc parallel loop collapse(2) copyin(a[0:ROWS][0:WIDTH]) reduction(+ : sum)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < WIDTH; j++)
      sum += a[i][j];
  for (int at = 0; at < ROWS / 2 * WIDTH; at++)
    serial += 2 * store[at];
  CHECK(sum == serial);
  if (acc_get_device_type() == acc_device_emulated)
    CHECK(before == acc_get_property(0, acc_device_emulated, acc_property_free_memory));
  return finish();
}
