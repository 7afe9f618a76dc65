// The second loop reads what the same gang's tile of the first one wrote.
// RUN: not %gwcc -acc -c %s -o %t.o 2>&1 | FileCheck %s
void mirror(double a[64], double b[64]) {
#pragma acc parallel num_gangs(5)
  {
#pragma acc loop gang(static : 1) vector tile(8)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'gang(static:)' cannot deal out tiles
    for (int i = 0; i < 64; i++)
      a[i] = i;
#pragma acc loop gang(static : 1) vector tile(8)
    for (int i = 0; i < 64; i++)
      b[i] = a[i ^ 1];
  }
}
