// Finds the tones in a signal with a direct Fourier transform.
//
// usage: fourier [SAMPLES]
//
// It shows a template, a lambda, std::vector and std::complex in kernels.
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Complex = std::complex<double>;

template <typename Function>
std::vector<double> sample(int count, Function signal) {
  std::vector<double> values(count);
#pragma acc parallel loop copyout(values[0:count])
  for (int t = 0; t < count; ++t)
    values[t] = signal(2 * M_PI * t / count);
  return values;
}

std::vector<double> amplitudes(const std::vector<double> &values) {
  const int count = values.size(), tones = count / 2;
  std::vector<double> result(tones);
#pragma acc parallel loop copyin(values[0:count]) copyout(result[0:tones])
  for (int tone = 0; tone < tones; ++tone) {
    Complex sum = 0;
#pragma acc loop reduction(+ : sum)
    for (int t = 0; t < count; ++t)
      sum += values[t] * std::polar(1.0, -2 * M_PI * tone * t / count);
    result[tone] = 2 * std::abs(sum) / count;
  }
  return result;
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 8192;
  if (count < 32) {
    std::fprintf(stderr, "usage: fourier [SAMPLES], with at least 32\n");
    return 2;
  }
  const std::vector<double> found = amplitudes(sample(
      count, [](double x) { return 3 * std::sin(5 * x) + std::cos(12 * x); }));

  bool right = true;
  for (int tone = 0; tone < count / 2; ++tone) {
    if (found[tone] > 1e-6)
      std::printf("tone %d: %.6f\n", tone, found[tone]);
    const double expected = tone == 5 ? 3 : tone == 12 ? 1 : 0;
    right &= std::abs(found[tone] - expected) < 1e-9;
  }
  std::puts(right ? "ok" : "wrong");
  return right ? 0 : 1;
}
