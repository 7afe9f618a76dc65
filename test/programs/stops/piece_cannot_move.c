// DEVICES: emulated nvidia
#include "check.h"
#include <openacc.h>

struct table {
  int values[8], at[8];
};

int main(void) {
  struct table *t = calloc(1, sizeof *t);
  acc_copyin(t->values, sizeof t->values);
  // STOPS: :@NEXT: error: 't' is mapped in pieces, and they cannot be joined
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    t->values[i] = t->values[t->at[i] + i];
  return finish();
}
