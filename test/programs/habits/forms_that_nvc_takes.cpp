// These are beyond the specification.
// FLAGS: -gpu=managed
#include "../check.h"

struct Mesh {
  int n;
  double *v;
#pragma acc shape(v[0:n]) init_needed(n)
#pragma acc policy<in> default(copyin)
};

static int total(const Mesh &mesh) {
  int sum = 0;
#pragma acc parallel loop copyin(mesh[:1]) private(sum) reduction(+:sum)
  for (int i = 0; i < 10; i++)
#pragma acc loop seq independent
    for (int k = 0; k < mesh.n; k++)
      sum += mesh.v[k];
  return sum;
}

int main() {
  CHECK(total({3, new double[3]{1, 2, 4}}) == 70);
  return finish();
}
