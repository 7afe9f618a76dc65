// A kernel may run in slices while its output is downloaded. No byte leaves
// before its last store, whichever way the stores go through the array.
#include "check.h"

#include <openacc.h>

// The statement writes `out`. Later rounds find the download foreseen.
#define CHECK_DOWNLOAD(expected, ...)                                          \
  do {                                                                         \
    _Pragma("acc data create(out[0:size])")                                    \
    for (int round = 0; round < 3; round++) {                                  \
      __VA_ARGS__;                                                             \
      _Pragma("acc update self(out[0:size])")                                  \
      CHECK_EACH(at, size, out[at] == (expected) + round);                     \
    }                                                                          \
  } while (0)

int main(void) {
  // A GPU slices only what takes long to copy.
  const int large = acc_get_device_type() == acc_device_nvidia;
  const int rows = large ? 4099 : 59, columns = large ? 4102 : 130;
  const int size = rows * columns;
  int *out = malloc(size * sizeof *out);

  CHECK_DOWNLOAD(at, _Pragma("acc parallel loop")
                 for (int i = 0; i < size; i++) out[i] = i + round);
  CHECK_DOWNLOAD(at, _Pragma("acc parallel loop")
                 for (int i = size - 1; i >= 0; i--) out[i] = i + round);
  CHECK_DOWNLOAD(at / columns, _Pragma("acc kernels")
                 for (int i = 0; i < rows; i++)
                   for (int j = 0; j < columns; j++)
                     out[i * columns + j] = i + round);
  CHECK_DOWNLOAD(at % rows, _Pragma("acc parallel loop collapse(2)")
                 for (int i = 0; i < rows; i++)
                   for (int j = 0; j < columns; j++)
                     out[j * rows + i] = i + round);
  CHECK_DOWNLOAD(at % (size / 2), _Pragma("acc parallel loop")
                 for (int i = 0; i < size / 2; i++)
                   out[i + size / 2] = out[i] = i + round);
  CHECK_DOWNLOAD(at % 2 ? 1 : at, _Pragma("acc parallel loop")
                 for (int i = 0; i < size / 2; i++) {
                   out[2 * i] = 2 * i + round;
                   out[size - 1 - 2 * i] = 1 + round;
                 });

  // A construct's own copies need no earlier round.
  int *twice = malloc(size * sizeof *twice);
#pragma acc parallel loop copy(out[0:size]) copyout(twice[0:size])
  for (int i = 0; i < size; i++) {
    twice[i] = 2 * i;
    if (i % 2 == 0)
      out[i] = -i;
  }
  CHECK_EACH(i, size, twice[i] == 2 * i && out[i] == (i % 2 ? 3 : -i));
  return finish();
}
