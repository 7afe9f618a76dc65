#pragma acc routine seq
unsigned char escape(double c, int limit);
#pragma acc routine seq
void smooth(double *x, int stride, _Bool twice);
// It has no vector variant, since it is weak.
#pragma acc routine seq
int digits(int v);
