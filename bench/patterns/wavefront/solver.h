// The stages of a step. The halo of `r` stays zero.
#include "case.h"

void findResidual(int n, const double *velocity, const double *q, double *r);
void solveLower(int n, int plane, const double *velocity, double *r);
void solveUpper(int n, int plane, const double *velocity, double *r);
// Adds the change to `q`, and returns its norm.
double applyChange(int n, const double *r, double *q);
