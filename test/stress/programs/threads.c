// Sixteen host threads map, launch, wait and unmap at once, on data of their
// own and on data that they share.
#include "effort.h"

#include <openacc.h>
#include <pthread.h>

enum { THREADS = 16, N = 700, SIDE = 24 };

static int *table;

struct Holder {
  int *values;
  int count;
};

static long reduce(const int *a) {
  long sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(a[0:N], table[0:N])
  for (int i = 0; i < N; i++)
    sum += a[i] - table[i];
  return sum;
}

static void pipeline(int *a, int queue) {
#pragma acc enter data copyin(a[0:N]) async(queue)
#pragma acc parallel loop present(a[0:N]) async(queue)
  for (int i = 0; i < N; i++)
    a[i] += 3;
#pragma acc kernels present(a[0:N]) wait(queue) async(queue + 1)
  for (int i = 0; i < N; i++)
    a[i] -= 2;
#pragma acc exit data copyout(a[0:N]) async(queue + 1)
  while (!acc_async_test(queue + 1))
    sched_yield();
}

static void through_member(int *a) {
  struct Holder holder = {a, N};
#pragma acc data copy(holder) copy(holder.values[0:N])
  {
#pragma acc parallel loop gang num_gangs(3) vector_length(32)
    for (int row = 0; row < N / 100; row++) {
      int first = holder.values[100 * row] - noise(100 * row);
#pragma acc loop vector
      for (int i = 100 * row; i < 100 * row + 100; i++)
        holder.values[i] = noise(i) + first + 1;
    }
  }
}

static int column_arrives(int column) {
  int grid[SIDE][SIDE];
#pragma acc data create(grid)
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++)
        grid[i][j] = i + j;
#pragma acc update self(grid[0:SIDE][column:1])
  }
  return grid[7][column] == 7 + column;
}

static int api_copies(int *a) {
  int back[N];
  void *memory = acc_malloc(sizeof back);
  acc_memcpy_to_device(memory, a, sizeof back);
  acc_memcpy_from_device(back, memory, sizeof back);
  acc_free(memory);
  acc_copyin(table, N * sizeof *table);
  int is_present = acc_is_present(table, N * sizeof *table);
  acc_delete(table, N * sizeof *table);
  return is_present && back[N - 1] == a[N - 1];
}

static void *work(void *argument) {
  long number = (long)argument, wrong = 0;
  int *a = noisy(N);
  for (long round = 1; round <= effort(8, 400); round++) {
    pipeline(a, 2 * number);
    through_member(a);
    wrong += reduce(a) != 2 * round * N;
    wrong += !column_arrives(number) + !api_copies(a);
    if (round % 4 == number % 4)
      acc_wait_all();
  }
  free(a);
  return (void *)wrong;
}

int main(void) {
  table = noisy(N);
  pthread_t threads[THREADS];
  for (long k = 0; k < THREADS; k++)
    pthread_create(&threads[k], NULL, work, (void *)k);
  for (int k = 0; k < THREADS; k++) {
    void *wrong;
    pthread_join(threads[k], &wrong);
    CHECK(!wrong);
  }
  return finish();
}
