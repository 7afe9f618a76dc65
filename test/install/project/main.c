#include <openacc.h>
#include <stdio.h>

int triple(int value);

int main(void) {
  const int right = triple(14) == 42 && acc_get_num_devices(acc_device_host) == 1;
  puts(right ? "ok" : "wrong");
  return !right;
}
