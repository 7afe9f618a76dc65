struct cursor {
  int *at;
};
#pragma acc routine seq
void bump(int *count);
#pragma acc routine seq
void twice(const int *from, int *to);
#pragma acc routine seq
void add(int *total, int amount);
#pragma acc routine seq
void start(struct cursor *c, int *at);
#pragma acc routine seq
void advance(struct cursor *c);
#pragma acc routine seq
int *same(int *address);
