#ifndef _OPENACC
#error "compiled without -acc"
#endif

int triple(int value) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 3; ++i)
    sum += value;
  return sum;
}
