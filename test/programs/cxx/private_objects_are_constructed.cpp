// Each private copy of an object is constructed once and destroyed once.
#include "check.h"

#include <complex>

enum { Count = 70 };

struct Sum {
  double total = 0, weight = 2;
  void add(double x) { total += weight * x; }
};

// Points into itself, so the bytes of another object would not do.
struct Stack {
  int items[4], *top;
  Stack() : top(items) {}
  void push(int x) { *top++ = x; }
  int pop() { return *--top; }
};

struct Generation {
  int number;
  explicit Generation(int first = 10) : number(first) {}
  Generation(const Generation &parent) : number(parent.number + 1) {}
};

struct NoDefault {
  explicit NoDefault(int x) : x(x) {}
  int x;
};

int made, ended;
#pragma acc declare create(made, ended)
struct Counted {
  int value = 3;
  Counted() {
#pragma acc atomic
    made++;
  }
  ~Counted() {
#pragma acc atomic
    ended++;
  }
};

template <class T> static void doubles(double *out) {
  T s;
#pragma acc parallel loop private(s) copyout(out[0:Count])
  for (int i = 0; i < Count; i++) {
    s.total = 0;
    s.add(i);
    out[i] = s.total;
  }
}

// A first member has the address of the whole object.
struct Solver {
  struct Work {
    int weight = 2;
  } work;
  int out[50] = {};
  void run() {
#pragma acc parallel loop private(work) copy(out[0 : 50])
    for (int i = 0; i < 50; i++)
      out[i] = work.weight + i;
  }
};

int main() {
  Solver solver;
  solver.work.weight = 9;
  solver.run();
  CHECK_EACH(i, 50, solver.out[i] == 2 + i);

  double out[Count];
  doubles<Sum>(out);
  CHECK_EACH(i, Count, out[i] == 2 * i);

  Sum s, many[3], *section = many;
  s.weight = many[2].weight = 99;
  int n = opaque(3);
#pragma acc parallel loop
  for (int i = 0; i < Count; i++) {
#pragma acc loop seq private(s, many)
    for (int k = 0; k < n; k++) {
      s.add(i);
      many[k].add(s.total);
      out[i] = many[k].total + many[0].total;
    }
  }
  CHECK_EACH(i, Count, out[i] == 16 * i);

  Stack stack;
  NoDefault plain(1);
  Generation fresh(0), child(5);
#pragma acc parallel private(stack, section[1:n - 1], plain) firstprivate(child)
#pragma acc loop gang vector private(fresh)
  for (int i = 0; i < Count; i++) {
    plain.x = i;
    stack.push(plain.x);
    out[i] = stack.pop() + section[2].weight + fresh.number + child.number;
  }
  CHECK_EACH(i, Count, out[i] == i + 2 + 10 + 6);

  std::complex<double> z(4, 4);
#pragma acc kernels loop private(z, s)
  for (int i = 1; i < Count; i++) {
    z += 1;
    out[i] = out[i - 1] * 0 + z.real() * s.weight;
  }
  CHECK(out[Count - 1] == 2 * (Count - 1));

  Counted counted;
  made = ended = 0;
#pragma acc update device(made, ended)
#pragma acc parallel loop private(counted)
  for (int i = 0; i < Count; i++)
    out[i] = counted.value;
#pragma acc serial private(counted)
  out[0] += counted.value;
#pragma acc update self(made, ended)
  CHECK(out[0] == 6 && out[Count - 1] == 3 && made >= 2 && made == ended);
  return finish();
}
