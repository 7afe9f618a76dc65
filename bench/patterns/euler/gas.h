// The physics of one cell or face.
#include <cmath>

enum { RHO, MX, MY, ENERGY, VX = MX, VY = MY, PRESSURE = ENERGY };
constexpr double GAMMA = 1.4, CFL = 0.4;

HOST_DEVICE inline double pressureOf(double rho, double mx, double my, double energy) {
  return (GAMMA - 1) * (energy - 0.5 * (mx * mx + my * my) / rho);
}

HOST_DEVICE inline double minmod(double a, double b) {
  return a * b <= 0 ? 0 : std::fabs(a) < std::fabs(b) ? a : b;
}

// Rusanov's flux through the face before cell `o`, whose neighbours are `d` apart.
HOST_DEVICE inline void faceFlux(const double *w, double *flux, int cells, int o, int d,
                                 int normal, int tangent) {
  const auto sides = [&](int v, double &left, double &right) {
    const double *q = w + v * cells + o;
    left = q[-d] + 0.5 * minmod(q[-d] - q[-2 * d], q[0] - q[-d]);
    right = q[0] - 0.5 * minmod(q[0] - q[-d], q[d] - q[0]);
  };
  double rl, rr, ul, ur, vl, vr, pl, pr;
  sides(RHO, rl, rr);
  sides(normal, ul, ur);
  sides(tangent, vl, vr);
  sides(PRESSURE, pl, pr);
  const double el = pl * (1 / (GAMMA - 1)) + 0.5 * rl * (ul * ul + vl * vl);
  const double er = pr * (1 / (GAMMA - 1)) + 0.5 * rr * (ur * ur + vr * vr);
  const double speed = std::fmax(std::fabs(ul) + std::sqrt(GAMMA * pl / rl),
                                 std::fabs(ur) + std::sqrt(GAMMA * pr / rr));
  const double ml = rl * ul, mr = rr * ur;
  flux[RHO * cells + o] = 0.5 * (ml + mr - speed * (rr - rl));
  flux[normal * cells + o] = 0.5 * (ml * ul + pl + mr * ur + pr - speed * (mr - ml));
  flux[tangent * cells + o] = 0.5 * (ml * vl + mr * vr - speed * (rr * vr - rl * vl));
  flux[ENERGY * cells + o] = 0.5 * (ul * (el + pl) + ur * (er + pr) - speed * (er - el));
}

HOST_DEVICE inline double waveSpeed(const double *u, int cells, int o) {
  const double rho = u[o], mx = u[MX * cells + o], my = u[MY * cells + o];
  const double p = pressureOf(rho, mx, my, u[ENERGY * cells + o]);
  return std::fmax(std::fabs(mx), std::fabs(my)) / rho + std::sqrt(GAMMA * p / rho);
}

HOST_DEVICE inline void toPrimitives(const double *u, double *w, int cells, int o) {
  const double rho = u[o], mx = u[MX * cells + o], my = u[MY * cells + o];
  const double energy = u[ENERGY * cells + o];
  w[o] = rho;
  w[VX * cells + o] = mx / rho;
  w[VY * cells + o] = my / rho;
  w[PRESSURE * cells + o] = pressureOf(rho, mx, my, energy);
}
