// With one device, the second rank's number is also OpenMP's number for the host.
// FLAGS: -mp=gpu
// DEVICES: emulated
// ENV: OMPI_COMM_WORLD_RANK=1
// ENV: OMPI_COMM_WORLD_LOCAL_RANK=1
// ENV: OMPI_COMM_WORLD_LOCAL_SIZE=2
#include "../check.h"

#include <omp.h>

int main(void) {
  int by_default, by_number, on_host;
  omp_set_default_device(1);
#pragma omp target map(from : by_default)
  by_default = omp_is_initial_device();
#pragma omp target map(from : by_number) device(1)
  by_number = omp_is_initial_device();
#pragma omp target map(from : on_host) device(omp_get_initial_device())
  on_host = omp_is_initial_device();
  CHECK(!by_default && !by_number && on_host);
  return finish();
}
