// Leaves something of every kind in an image and in a profile. With an argument
// it is busy for long enough to be sampled.
#include <stdio.h>

#pragma acc routine seq
double halve(double value);

enum { N = 256 };
static double a[N][N];

int main(int argc, char **argv) {
  volatile double spent = 0;
  for (long k = 0; k < (argc - 1) * 20000000L; k++)
    spent += k;
  double sum = 0;
  for (int step = 0; step < 4; step++) {
#pragma acc parallel loop copy(a) async(1)
    for (int i = 0; i < N; i++)
      a[i][step] = halve(2 * i);
#pragma acc wait
#pragma acc kernels
    for (int i = 1; i < N; i++) {
      a[i][9] = a[i - 1][9] + 1;
      sum += a[i][step];
    }
  }
  puts(sum == 2 * N * (N - 1) ? "ok" : "wrong");
}
