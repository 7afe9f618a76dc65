struct cursor {
  int *at;
};
#pragma acc routine seq
void bump(int *count);
#pragma acc routine seq
void take(int *next, int *slot);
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
#pragma acc routine seq
void add_real(double *total, double amount);
#pragma acc routine seq
void swap(int **one, int **other);
#pragma acc routine seq
void set(int *to, int value);
extern int limit;
int *address_of_limit(void);
