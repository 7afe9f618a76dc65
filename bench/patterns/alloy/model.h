// The model's equations at cell `o` of a box whose rows have `w` cells.
constexpr double DT = 0.01, KAPPA = 0.5, COUPLING = 0.3, LATENT = 0.4;

HOST_DEVICE inline double laplacian(const double *f, int o, int w) {
  return f[o - 1] + f[o + 1] + f[o - w] + f[o + w] + f[o - w * w] + f[o + w * w] - 6 * f[o];
}

HOST_DEVICE inline double well(double x) { return 2 * x * (1 - x) * (1 - 2 * x); }

HOST_DEVICE inline double potential(const double *c, const double *eta, int o, int w) {
  return well(c[o]) - COUPLING * eta[o] - KAPPA * laplacian(c, o, w);
}

HOST_DEVICE inline double ordering(const double *c, const double *eta, const double *t, int o, int w) {
  const double drive = COUPLING * c[o] + eta[o] * (1 - eta[o]) * (0.5 - t[o]);
  return DT * (KAPPA * laplacian(eta, o, w) - well(eta[o]) + drive);
}
