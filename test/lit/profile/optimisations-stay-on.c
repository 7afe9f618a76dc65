// The profile is of the program as it really runs, unless --alone says otherwise.
// RUN: %gwcc -acc -O2 %s -o %t
// RUN: env ACC_DEVICE_TYPE=emulated %gangway profile -o %t.on %t
// RUN: %gangway report --json %t.on | tr -s ' \n' ' ' | sed 's/} */&\n/g' > %t.rows
// RUN: FileCheck %s < %t.rows
// RUN: env ACC_DEVICE_TYPE=emulated %gangway profile --alone -o %t.alone %t
// RUN: %gangway report --json %t.alone | tr -s ' \n' ' ' | sed 's/} */&\n/g' > %t.rows
// RUN: FileCheck %s --check-prefix=ALONE < %t.rows
// RUN: not grep '"optimisations": "[A-Z]' %t.rows
enum { N = 4000, STEPS = 10 };
static double a[N], b[N], c[N];

static void step(void) {
  // CHECK-DAG: "count": 10,{{.*}}.c:[[@LINE+2]]"{{.*}}"Fused with optimisations-stay-on.c:[[@LINE+8]]
  // ALONE-DAG: "count": 10,{{.*}}"grid"{{.*}}.c:[[@LINE+1]]"
#pragma acc parallel loop default(present)
  for (int i = 0; i < N; i++)
    b[i] = 2 * a[i];
  // ALONE-DAG: "count": 10,{{.*}}"grid"{{.*}}.c:[[@LINE+1]]"
#pragma acc parallel loop default(present)
  // Its loop is named.
  for (int i = 0; i < N; i++)
    c[i] = b[i] + 1;
}

static void relax(void) {
  for (int s = 0; s < STEPS; s++) {
    // CHECK-DAG: .c:[[@LINE+1]]"{{.*}}Launched with no wait for the kernel before: {{[1-9]}}
#pragma acc parallel loop default(present)
    for (int i = 1; i < N - 1; i++)
      b[i] = a[i - 1] + a[i + 1];
    // CHECK-DAG: "count": 2,{{.*}}.c:[[@LINE+1]]"{{.*}}Replaced by a swap of the arrays: 8 of 10
#pragma acc parallel loop default(present)
    for (int i = 1; i < N - 1; i++)
      a[i] = b[i];
  }
}

int main(void) {
#pragma acc data copy(a) create(b, c)
  {
    for (int s = 0; s < STEPS; s++)
      step();
    relax();
  }
  // Slices count as one launch, and as one copy of all their bytes.
  // CHECK-DAG: "count": 1,{{.*}}.c:[[@LINE+3]]"{{.*}}In slices, beside its copies: 1 of 1
  // CHECK-DAG: "count": 1, "bytes": 32000,{{.*}}"upload"{{.*}}.c:[[@LINE+2]]"{{.*}}In slices, beside its kernel
  // CHECK-DAG: "count": 1, "bytes": 32000,{{.*}}"download"{{.*}}.c:[[@LINE+1]]"{{.*}}In slices, beside its kernel
#pragma acc parallel loop copyin(a) copyout(b) vector_length(32)
  for (int i = 0; i < N; i++)
    b[i] = a[i] + 1;
  return b[7] != 1;
}
