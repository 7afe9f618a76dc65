#include "chain.h"

DEFINE_LINK(by_chain, link1)
DEFINE_LINK(link2, link3)
DEFINE_LINK(link4, link5)
DEFINE_LINK(link6, link7)

#pragma acc routine vector
long link8(int seed) { return 0; }
