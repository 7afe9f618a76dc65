#include <openacc.h>

// It calls several parts of the table that copies of the runtime share.
long total(int n, int *a) {
  long sum = 0;
  if (!acc_is_present(a, n * sizeof *a))
    return -1;
#pragma acc parallel loop present(a[0:n]) reduction(+:sum) async(1)
  for (int i = 0; i < n; ++i)
    sum += a[i];
  acc_wait(1);
  acc_update_self(a, n * sizeof *a);
  return sum;
}
