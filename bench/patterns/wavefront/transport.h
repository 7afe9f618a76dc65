// Upwind transport at one cell. A cell's quantities, and its velocities, lie together.
#include <cmath>

constexpr double DIFFUSION = 0.1, INVERSE_STEP = 0.5;

struct Cell {
  int index, strides[3];
  // How strongly the cell depends on its neighbours before and after it.
  double before[3], after[3], diagonal = INVERSE_STEP;

  HOST_DEVICE Cell(int n, const double *velocity, int i, int j, int k)
      : index(i + (n + 2) * (j + (n + 2) * k)), strides{1, n + 2, (n + 2) * (n + 2)} {
    for (int d = 0; d < 3; d++) {
      before[d] = DIFFUSION + std::fmax(velocity[3 * index + d], 0.0);
      after[d] = DIFFUSION + std::fmax(-velocity[3 * index + d], 0.0);
      diagonal += before[d] + after[d];
    }
  }
  HOST_DEVICE int at(int m) const { return QUANTITIES * index + m; }
  HOST_DEVICE double fromBefore(const double *x, int m) const {
    double sum = 0;
    for (int d = 0; d < 3; d++)
      sum += before[d] * x[at(m) - QUANTITIES * strides[d]];
    return sum;
  }
  HOST_DEVICE double fromAfter(const double *x, int m) const {
    double sum = 0;
    for (int d = 0; d < 3; d++)
      sum += after[d] * x[at(m) + QUANTITIES * strides[d]];
    return sum;
  }

  HOST_DEVICE void residual(const double *q, double *r) const {
    for (int m = 0; m < QUANTITIES; m++)
      r[at(m)] = fromBefore(q, m) + fromAfter(q, m) - (diagonal - INVERSE_STEP) * q[at(m)];
  }
  HOST_DEVICE void lower(double *r) const {
    double next[QUANTITIES];
    for (int m = 0; m < QUANTITIES; m++)
      next[m] = (r[at(m)] + fromBefore(r, m)) * (1 / diagonal);
    for (int m = 0; m < QUANTITIES; m++)
      r[at(m)] = next[m];
  }
  HOST_DEVICE void upper(double *r) const {
    double next[QUANTITIES];
    for (int m = 0; m < QUANTITIES; m++)
      next[m] = r[at(m)] + fromAfter(r, m) * (1 / diagonal);
    for (int m = 0; m < QUANTITIES; m++)
      r[at(m)] = next[m];
  }
};

// The values that j or k takes on the plane where i + j + k is `plane`.
inline int firstOn(int n, int plane) { return plane - 2 * n > 1 ? plane - 2 * n : 1; }
inline int lastOn(int n, int plane) { return plane - 2 < n ? plane - 2 : n; }
