// A routine of another file that gets a scalar's address may update it
// atomically, keep the address, or only use it as a lane's temporary.
#include "check.h"
#include "library.h"

enum { ROWS = 8, N = 500 };

#pragma acc routine vector
static int count_in_lanes(int n) {
  int count = 0;
#pragma acc loop vector
  for (int j = 0; j < n; j++)
    bump(&count);
  return count;
}

int main(void) {
  int got[ROWS][5], doubled[ROWS][N], temporary, all = 0;
#pragma acc parallel loop gang copyout(got, doubled)
  for (int i = 0; i < ROWS; i++) {
    int count = 0, sum = 0, kept = i, returned = i;
#pragma acc loop vector
    for (int j = 0; j < N; j++)
      bump(&count);
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < N; j++) {
      add(&sum, j);
      int own = i + j;
      twice(&own, &temporary);
      doubled[i][j] = temporary;
    }
    struct cursor c;
    start(&c, &kept);
    advance(&c);
    *same(&returned) += 5;
    got[i][0] = count, got[i][1] = sum, got[i][2] = kept, got[i][3] = returned;
    got[i][4] = count_in_lanes(N + i);
  }
  CHECK_EACH(i, ROWS, got[i][0] == N);
  CHECK_EACH(i, ROWS, got[i][1] == N * (N - 1) / 2);
  CHECK_EACH(i, ROWS, got[i][2] == i + 10 && got[i][3] == i + 5);
  CHECK_EACH(i, ROWS, got[i][4] == N + i);
  CHECK_EACH(j, N, doubled[ROWS - 1][j] == 2 * (ROWS - 1 + j));

#pragma acc kernels loop independent
  for (int j = 0; j < N; j++)
    bump(&all);
  CHECK(all == N);
  return finish();
}
