#include "library.h"

void bump(int *count) {
#pragma acc atomic
  ++*count;
}
void take(int *next, int *slot) {
#pragma acc atomic capture
  *slot = (*next)++;
}
void twice(const int *from, int *to) { *to = 2 * *from; }
void add(int *total, int amount) { *total += amount; }
void start(struct cursor *c, int *at) { c->at = at; }
void advance(struct cursor *c) { *c->at += 10; }
int *same(int *address) { return address; }
void add_real(double *total, double amount) { *total += amount; }
void swap(int **one, int **other) {
  int *old = *one;
  *one = *other;
  *other = old;
}
void set(int *to, int value) { *to = value; }
int limit;
int *address_of_limit(void) { return &limit; }
