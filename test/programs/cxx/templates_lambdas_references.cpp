// Constructs work in templates and lambdas, and see through references.
#include "check.h"

template <int Lanes, class Body> void for_each(int *a, int n, Body body) {
#pragma acc parallel loop vector_length(Lanes) copy(a[0:n])
  for (int i = 0; i < n; ++i)
    a[i] = body(a[i], i);
}

struct Guard {
  int &count;
  explicit Guard(int &count) : count(count) { count += 1; }
  ~Guard() { count *= 2; }
};

static void add_up(int (&array)[300], const int &bonus, long &total) {
#pragma acc parallel loop reduction(+:total)
  for (int i = 0; i < 300; ++i)
    total += array[i] + bonus;
}

// It is not trivially copyable, but owns nothing.
struct Point {
  Point(int x = 0, int y = 0) : x(x), y(y) {}
  Point(const Point &other) : x(other.x), y(other.y) {}
  Point &operator=(const Point &) = default;
  int x, y;
};

static void private_points() {
  Point scratch, step(1, 2), all[100];
#pragma acc parallel loop private(scratch) firstprivate(step)
  for (int i = 0; i < 100; ++i) {
    scratch = Point(i * step.x, i * step.y);
    all[i] = scratch;
  }
  CHECK_EACH(i, 100, all[i].x == i && all[i].y == 2 * i);
}

int main() {
  const int n = opaque(300), offset = opaque(4);
  int *a = noisy(n);
  for_each<32>(a, n, [](int x, int i) { return x + i; });
  for_each<64>(a, n, [offset](auto x, auto) { return x * offset; });
  CHECK_EACH(i, n, a[i] == 4 * (noise(i) + i));

  const auto set = [&, offset](auto value) {
#pragma acc parallel loop copyout(a[0:n])
    for (int i = 0; i < n; ++i) {
      const auto shifted = [&] { return value * 2 + offset + i; };
      a[i] = shifted();
    }
  };
  set(1);
  CHECK_EACH(i, n, a[i] == 6 + i);
  set(2.5);
  CHECK_EACH(i, n, a[i] == 9 + i);

#pragma acc parallel loop copy(a[0:n])
  for (int i = 0; i < n; ++i) {
    const Guard guard(a[i]);
    if (i % 2)
      continue;
    a[i] += 5;
  }
  CHECK_EACH(i, n, a[i] == 2 * (10 + i + (i % 2 ? 0 : 5)));

  int array[300];
  for (int i = 0; i < 300; ++i)
    array[i] = noise(i);
  long total = 1;
  add_up(array, offset, total);
  CHECK(total == 1 + noise_sum(0, 300) + 1200);
  private_points();
  return finish();
}
