// An array in `kernels` whose size is a member, which a store through a pointer
// could change. Its loops are right whether or not the pointers overlap.
#include "check.h"

#include <initializer_list>

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

enum { Levels = 4, Columns = 50, Count = Levels * Columns };

struct Sums {
  int levels, columns;
  int *from, *to;

  void down_each_column() {
#pragma acc kernels
    for (int i = 0; i < columns; i++) {
      int own[levels];
      for (int k = 0; k < levels; k++)
        own[k] = from[k * columns + i];
      for (int k = 1; k < levels; k++)
        own[k] += own[k - 1];
      for (int k = 0; k < levels; k++)
        to[k * columns + i] = own[k];
    }
  }

  void reverse_first_row() {
#pragma acc kernels
    {
      int row[columns];
      for (int i = 0; i < columns; i++)
        row[i] = from[i];
      for (int i = 0; i < columns; i++)
        to[i] = row[columns - 1 - i];
    }
  }
};

int main() {
  int first[Count], second[Count];
  for (int *to : {second, first}) {
    for (int i = 0; i < Count; i++)
      first[i] = i % Columns;
    Sums sums{Levels, Columns, first, to};
#pragma acc data copy(first, second)
    {
      sums.down_each_column();
      sums.reverse_first_row();
    }
    CHECK_EACH(i, Count,
               to[i] == (i < Columns ? Columns - 1 - i
                                     : i % Columns * (i / Columns + 1)));
  }
  return finish();
}
