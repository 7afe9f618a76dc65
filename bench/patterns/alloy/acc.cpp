#include "box.h"

#include <utility>
#include <vector>

static void step(Box &box) {
  for (const Field *field : {&box.c, &box.eta, &box.t})
    wrap(box.n, field->now);
  findPotential(box);
  wrap(box.n, box.mu);
  diffuse(box);
  relaxOrder(box);
  conductHeat(box);
  for (Field *field : {&box.c, &box.eta, &box.t})
    std::swap(field->now, field->next);
}

void run(int n, const int *inert, double *c, double *eta, double *t) {
  const int count = (n + 2) * (n + 2) * (n + 2);
  std::vector<double> c2(count), eta2(count), t2(count), potential(count);
  double *cn = c2.data(), *etan = eta2.data(), *tn = t2.data(), *mu = potential.data();
  Box box = {n, inert, {c, cn}, {eta, etan}, {t, tn}, mu};
#pragma acc data copy(c[0:count], eta[0:count], t[0:count]) copyin(inert[0:count]) \
    create(cn[0:count], etan[0:count], tn[0:count], mu[0:count])
  while (bench_repeat())
    for (int s = 0; s < 4; s++)
      step(box);
}
