// What a GPU cannot run is an error with its line and the way out, never an
// abort in the back end.
// RUN: not %gwcxx -acc -c %s -o %t.o 2> %t.txt
// RUN: FileCheck %s < %t.txt
#include <cstdarg>

int elsewhere(int);

// CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}'elsewhere(int)' has no code for the GPU; put '#pragma acc routine seq'
static int inner(int x) { return elsewhere(x); }

#pragma acc routine seq
int outer(int x) {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}note: 'inner{{.*}}' is called here
  return inner(x) + 1;
}

#pragma acc routine seq
double tenth(double x) {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}wider than 64 bits; use 'double'
  return x * 0.1Q;
}

#pragma acc routine seq
void idle() {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}inline assembly
  asm volatile("pause");
}

#pragma acc routine seq
unsigned long long ticks() {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}no instruction for the builtin
  return __builtin_ia32_rdtsc();
}

static int first(int count, ...) {
  va_list values;
  va_start(values, count);
  return va_arg(values, int);
}

#pragma acc routine seq
int variadic() {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}variable number of arguments
  return first(1, 2);
}

struct Shape {
  virtual long area() const;
};

#pragma acc routine seq
long dispatch(const Shape &s) {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}cannot call a virtual function
  return s.area();
}

#pragma acc routine seq
double narrow(const __int128 *x) {
  // CHECK-DAG: refusals.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}convert through 'long long'
  return *x;
}
