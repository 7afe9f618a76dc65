// RUN: %markers %s | %readable | grep directive: | FileCheck %s

enum { Depth = 2 };

void spellings(int n, double *a) {
  // CHECK: arguments:[0,1,2],capture:false,clause:wait,{{.*}}arguments:[],capture:false,clause:async,{{.*}}directive:kernels
  // CHECK-NEXT: arguments:[0],capture:false,clause:gang,{{.*}}arguments:[1],capture:false,clause:vector,
  // CHECK-NEXT: arguments:[0,-1],capture:false,clause:gang,{{.*}}arguments:[1],capture:false,clause:vector,
#pragma acc kernels loop wait(queues : 1, 2) async wait(3) gang(32), vector(16)
  for (int i = 0; i < n; ++i)
#pragma acc loop gang(num : 16, static : *) vector(length : n)
    for (int j = 0; j < n; ++j)
      a[i * n + j] = 0;

  // CHECK: arguments:[0,-1],capture:false,clause:tile,{{.*}}arguments:[],capture:false,clause:collapse,count:2,
#pragma acc parallel loop tile(n, *) collapse(force : Depth)
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
#pragma acc cache(readonly : a[i:2], a[j])
      a[i * n + j] = 0;
    }
  // CHECK-NOT: directive:cache

  // CHECK: {clauses:[{alwaysIn:false,alwaysOut:false,arguments:[],capture:false,clause:worker,count:0,items:[],namesDevice:false,op:+,zero:false}],directive:loop
#pragma acc parallel loop seq device_type(radeon) gang device_type(nvidia) worker dtype(*) vector
  for (int i = 0; i < n; ++i)
    a[i] = 0;

  // CHECK: arguments:[],capture:false,clause:wait,{{.*}}clause:if,{{.*}}directive:wait
#pragma acc wait if (a)
  // CHECK: arguments:[0],capture:false,clause:device_type,count:0,{{.*}}arguments:[1],capture:false,clause:device_num,{{.*}}directive:set
#pragma acc set device_type(nvidia) device_num(0)

  // CHECK: directive:data
  // CHECK-NEXT: clause:default(present),{{.*}}directive:serial,{{.*}}name:a,{{.*}}visibleClause:present}
#pragma acc data default(present) present(a)
#pragma acc serial
  a[0] = 1;
}
