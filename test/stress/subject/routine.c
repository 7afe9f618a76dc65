#pragma acc routine seq
double halve(double value) { return value / 2; }
