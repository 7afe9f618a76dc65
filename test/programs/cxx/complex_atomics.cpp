// `atomic` treats both parts of a complex number as one.
#include "check.h"

#include <complex>
#include <vector>

enum { Count = 600 };

template <class Complex> static void check(Complex step, Complex turn) {
  Complex sums[2] = {}, counter = {}, turned = step, written = {};
  std::vector<Complex> tickets(Count), seen(Count);
  Complex *ticket = tickets.data(), *read = seen.data();
#pragma acc parallel loop copy(sums)
  for (int i = 0; i < Count; i++) {
#pragma acc atomic
    sums[i % 2] += step;
#pragma acc atomic update if(i >= 0)
    sums[0] = sums[0] - step * turn;
  }
  CHECK(sums[1] == step * Complex(Count / 2));
  CHECK(sums[0] == sums[1] - step * turn * Complex(Count));

#pragma acc parallel loop copy(counter, turned, written) \
    copyout(ticket[0:Count], read[0:Count])
  for (int i = 0; i < Count; i++) {
#pragma acc atomic capture
    {
      ticket[i] = counter;
      counter += step;
    }
#pragma acc atomic
    counter += step;
#pragma acc atomic
    turned *= turn;
    const Complex mine = step * Complex(i);
#pragma acc atomic write
    written = mine;
#pragma acc atomic read
    read[i] = written;
  }
  CHECK(counter == step * Complex(2 * Count) && turned == step);
  std::vector<int> taken(2 * Count);
  const auto steps = [&](Complex z) {
    const int k = (int)std::complex<double>(z).real();
    return z == step * Complex(k) ? k : -1;
  };
  CHECK_EACH(i, Count, steps(ticket[i]) >= 0 && !taken[steps(ticket[i])]++);
  CHECK_EACH(i, Count, steps(read[i]) >= 0);
}

static int next(int *calls) { return ++*calls; }

int main() {
  check<std::complex<double>>({1, 2}, {0, 1});
  const float _Complex step = {1, 2}, turn = {0, 1};
  check(step, turn);

  // The other operand is evaluated once, however often the lock is tried.
  double _Complex z = {0, 5}, last, product[2] = {1, 1};
  int calls[Count] = {};
#pragma acc parallel loop copy(z) private(last)
  for (int i = 0; i < Count; i++) {
#pragma acc atomic capture
    last = z = z + next(&calls[i]);
    calls[i] += __imag__ last == 5;
  }
  CHECK(__real__ z == Count && __imag__ z == 5);
  CHECK_EACH(i, Count, calls[i] == 2);

#pragma acc parallel loop copy(z) reduction(*:product[0:2])
  for (int i = 0; i < Count + 2; i++) {
#pragma acc atomic
    z -= 1;
    product[i % 2] *= (double _Complex){0, 1};
  }
  CHECK(__real__ z == -2 && __imag__ z == 5 && __imag__ product[1] == 1);
  return finish();
}
