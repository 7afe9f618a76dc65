#include "case.h"
#include "steps.cuh"

#include <cmath>

// One component of a curl is a difference of `a` less one of `b`, at these strides.
__global__ void updateH(int n, int k0, Out h, In a, int da, In b, int db) {
  const int i = inner() + 1, j = middle() + 1, o = i + (n + 2) * (j + (n + 2) * (outer() + k0));
  if (i <= n && j <= n)
    h[o] -= 0.5 * (a[o + da] - a[o] - b[o + db] + b[o]);
}

__global__ void updateE(int n, int k0, Out e, In a, int da, In b, int db,
                        const int *__restrict__ medium, In ca, In cb) {
  const int i = inner() + 1, j = middle() + 1, o = i + (n + 2) * (j + (n + 2) * (outer() + k0));
  if (i <= n && j <= n)
    e[o] = ca[medium[o] - 1] * e[o] + cb[medium[o] - 1] * (a[o] - a[o - da] - b[o] + b[o - db]);
}

__global__ void wrap(int n, double *a, double *b, int along, int to, int from) {
  const int t = inner() + 1, k = middle() + 1, o = t * along + k * (n + 2) * (n + 2);
  if (t <= n && k <= n) {
    const double first = a[o + from], second = b[o + from];
    a[o + to] = first, b[o + to] = second;
  }
}

__global__ void drive(int n, Out ex, double current) {
  const int i = inner() + 1, j = middle() + 1;
  if (i <= n && j <= n)
    ex[i + (n + 2) * (j + (n + 2) * (n / 2))] += current;
}

void run(int n, int kinds, const int *material, const double *decay, const double *gain,
         double *e, double *h) {
  const int x = 1, y = n + 2, z = y * y, cells = y * z;
  double *ex = upload(e, 3 * cells), *ey = ex + cells, *ez = ey + cells;
  double *hx = upload(h, 3 * cells), *hy = hx + cells, *hz = hy + cells;
  const int *medium = upload(material, cells);
  const double *ca = upload(decay, kinds), *cb = upload(gain, kinds);
  const dim3 face(n, n), all(n, n, n), inside(n, n, n - 1);
  int step = 0;
  while (bench_repeat()) {
    for (int s = 0; s < 4; s++) {
      launch(wrap, face, n, ey, ez, y, (n + 1) * x, x);
      launch(wrap, face, n, ex, ez, x, (n + 1) * y, y);
      launch(updateH, all, n, 1, hx, ez, y, ey, z);
      launch(updateH, all, n, 1, hy, ex, z, ez, x);
      launch(updateH, inside, n, 2, hz, ey, x, ex, y);
      launch(wrap, face, n, hy, hz, y, 0, n * x);
      launch(wrap, face, n, hx, hz, x, 0, n * y);
      launch(updateE, inside, n, 2, ex, hz, y, hy, z, medium, ca, cb);
      launch(updateE, inside, n, 2, ey, hx, z, hz, x, medium, ca, cb);
      launch(updateE, all, n, 1, ez, hy, x, hx, y, medium, ca, cb);
      launch(drive, face, n, ex, 0.1 * std::sin(0.2 * ++step));
    }
    await();
  }
  download(e, ex, 3 * cells);
  download(h, hx, 3 * cells);
}
