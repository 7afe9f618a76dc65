// The fields, and the stages of a step.
#include "case.h"

struct Field {
  double *now, *next;
};

struct Box {
  int n;
  const int *inert;
  Field c, eta, t;
  double *mu;
};

void wrap(int n, double *f);
void findPotential(const Box &box);
void diffuse(const Box &box);
void relaxOrder(const Box &box);
void conductHeat(const Box &box);
