// Each transformation for the CPU is reported, and its flag switches it off.
// DEFINE: %{build} = %gwcc -acc=multicore -O2 -Minfo=accel -S -emit-llvm %s -o %t.ll
// RUN: %{build} -march=x86-64-v3 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CODE --implicit-check-not=fetch_distance < %t.ll
// RUN: %{build} -fno-acc-simd -fno-acc-cache-blocks -fno-acc-streaming-stores \
// RUN:   -fno-acc-prefetch -fno-acc-atomic-tables 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: not grep 'nontemporal\|llvm.prefetch' %t.ll
// RUN: %{build} -fno-acc-register-blocks -fno-acc-avx2 -flto=thin 2>&1 \
// RUN:   | not grep 'AVX2\|share their loads'
// RUN: not grep 'call.*fetch' %t.ll

// OFF: Generating AVX2 code too
// OFF-NOT: {{SIMD|cache|fetches|a table}}

// CHECK-LABEL: escape:
void escape(int n, int *steps) {
#pragma acc parallel loop present(steps)
  // CHECK: [[@LINE+1]], Loop is vectorized with all inside it, in 16 SIMD lanes
  for (int i = 0; i < n; i++) {
    int count = 0;
    for (float x = 0; x < 2 && count < 50; count++)
      x = x * x + 1e-3f * i;
    steps[i] = count;
  }
}

// CHECK-LABEL: multiply:
void multiply(int n, const double *a, const double *b, double *c) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  // CHECK: [[@LINE+2]], Loop is blocked for the cache, in tiles
  // CHECK-NEXT: 6 iterations at a time share their loads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// CHECK-LABEL: differ:
// CODE-DAG: !nontemporal
// CODE-DAG: call void @llvm.prefetch
void differ(int n, const double *u, double *v) {
#pragma acc parallel loop collapse(3) present(u, v)
  for (int i = 1; i < n - 1; i++)
    // CHECK: [[@LINE+1]], Loop is blocked for the cache, in strips
    for (int j = 0; j < n; j++)
      // CHECK: [[@LINE+2]], Stores bypass the caches if the arrays exceed them
      // CHECK-NEXT: Loop fetches its arrays ahead
      for (int k = 0; k < n; k++)
        v[(i * n + j) * n + k] =
            u[((i + 1) * n + j) * n + k] - u[((i - 1) * n + j) * n + k];
}

// CHECK-LABEL: count:
void count(int n, const int *key, int *bins) {
#pragma acc parallel loop present(key, bins)
  for (int i = 0; i < n; i++) {
    // CHECK: Each gang combines its atomic updates in a table
#pragma acc atomic
    bins[key[i]]++;
  }
}
