#include "case.h"
#include "csr.cuh"

constexpr int Threads = 128, Lanes = 16, Loads = 2;

void run(int n, const int *start, const int *column, const double *value,
         const double *x, double *y) {
  const SparseMatrix<Threads, Lanes, Loads> matrix(n, start, column, value);
  double *dx = upload(x, n), *dy = allocate<double>(n);
  while (bench_repeat())
    matrix.multiply(dx, dy);
  download(y, dy, n);
}
