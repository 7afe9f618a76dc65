#include "case.h"
#include "dot.cuh"

double run(int n, const double *a, const double *b) {
  const double *da = upload(a, n), *db = upload(b, n);
  const DotProduct<256, 8> dot;
  double sum = 0;
  while (bench_repeat())
    sum = dot(n, da, db);
  return sum;
}
