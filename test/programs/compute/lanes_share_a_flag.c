// One iteration of a vector loop sets a scalar that the next loop reads.
#include <assert.h>
#include <stdio.h>
int a[200], b[200], c[200];

int main(void) {
#pragma acc parallel loop gang
  for (int g = 0; g < 4; g++) {
    int x = 0;
#pragma acc loop vector
    for (int i = 0; i < 50; i++)
      if (i == 5)
        x = 7;
#pragma acc loop vector
    for (int i = 0; i < 50; i++) {
      if (a[i] < 0)
        x = 1;
      b[g * 50 + i] = x;
    }
  }
#pragma acc parallel loop gang
  for (int g = 0; g < 4; g++) {
    int x = 0;
#pragma acc loop vector
    for (int i = 0; i < 50; i++)
      if (i == 5)
        x = 7;
#pragma acc loop vector
    for (int i = 0; i < 50; i++) {
      if (a[i] < 0)
        x = 1;
      if (a[i + 1] == 0)
        c[g * 50 + i] = x;
    }
  }
  for (int i = 0; i < 200; i++)
    assert(b[i] == 7 && c[i] == 7);
  puts("ok");
}
