// FLAGS: -gpu=cc80
// DEVICES: emulated
// The lanes' layout for matrix units. A GPU older than cc80 could not load it.
#include "contractions.h"

int main(void) {
  check_products();
  return finish();
}
