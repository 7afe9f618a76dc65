#include "library.h"

void bump(int *count) {
#pragma acc atomic
  ++*count;
}
void twice(const int *from, int *to) { *to = 2 * *from; }
void add(int *total, int amount) { *total += amount; }
void start(struct cursor *c, int *at) { c->at = at; }
void advance(struct cursor *c) { *c->at += 10; }
int *same(int *address) { return address; }
