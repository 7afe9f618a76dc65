// What a region cannot do is an error with its line and the way out.
// DEFINE: %{compile} = not %gwcc -acc -c %s -o %t.o
// RUN: %{compile} -DRECURSIVE 2>&1 | FileCheck %s --check-prefix=RECURSIVE
// RUN: %{compile} -DUPDATE 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: %{compile} -DWIDE 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: %{compile} -DSIZE 2>&1 | FileCheck %s --check-prefix=SIZE

#ifdef RECURSIVE
#pragma acc routine gang
void add(int n, int *a, int times) {
#pragma acc loop gang
  for (int i = 0; i < n; i++)
    a[i]++;
  // RECURSIVE: :[[@LINE+2]]:{{.*}}error: 'add' is a 'routine gang', which cannot be recursive
  if (times > 1)
    add(n, a, times - 1);
}
#endif

#ifdef UPDATE
static void fetch(int *a) {
  // UPDATE: :[[@LINE+1]]:{{.*}}error: 'update' cannot run on the device
#pragma acc update self(a[0 : 1])
}

void reaches_update(int *a) {
#pragma acc serial
  fetch(a);
}
#endif

#ifdef WIDE
__int128 wide(int n, __int128 sum) {
  // WIDE: :[[@LINE+1]]:{{.*}}error: cannot reduce 'sum': use an integer, 'float' or 'double'
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}
#endif

#ifdef SIZE
void sized_on_device(int n, int *a) {
#pragma acc kernels copy(a[0 : n])
  {
    a[0]++;
    // SIZE: :[[@LINE+1]]:{{.*}}error: the size of 'work' must be known when the 'kernels' construct starts
    int work[a[0]];
    for (int i = 0; i < n; i++)
      work[i] = i;
    for (int i = 0; i < n; i++)
      a[i] = work[n - 1 - i];
  }
}
#endif
