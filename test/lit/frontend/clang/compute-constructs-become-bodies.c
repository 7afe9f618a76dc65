// A body has one parameter for each variable from outside.
// RUN: %markers %s | %readable | FileCheck %s
// RUN: %markers -g %s | %readable | FileCheck %s
// RUN: %markers -fsanitize=undefined %s | FileCheck %s --check-prefix=CHECKED

double table[8];
static const double weights[2] = {0.25, 0.75};

// CHECK: clause:copy,{{.*}}text:a[0:n],variable:2}
// CHECK-SAME: clause:copyin,{{.*}}text:unused[0:4],variable:-1}
// CHECK-SAME: directive:parallel,fortran:false,function:scale,
// CHECK-SAME: kind:scalar,name:sum,parameter:0,struct:-1,unaliased:true,visibleClause:null}
// CHECK-SAME: kind:scalar,name:n,parameter:1,
// CHECK-SAME: elementBytes:8,global:-1,isSharedPointer:false,kind:pointer,name:a,parameter:2,struct:-1,unaliased:true,visibleClause:copy}
// CHECK-SAME: kind:aggregate,name:table,parameter:-1,struct:-1,unaliased:true,visibleClause:null}]}
// CHECK: clause:gang,{{.*}}clause:reduction,{{.*}}number:real,objectBytes:-1,text:sum,variable:-1}],namesDevice:false,op:max,{{.*}}directive:loop

// CHECK-LABEL: define {{.*}} @scale(
// CHECK: call {{.*}} @__gw_directive({{.*}} @table)
// CHECK: call void @scale.body(ptr %sum, ptr %n.addr, ptr %a.addr)
// CHECK: define internal void @scale.body(ptr %0, ptr %1, ptr %2) [[BODY:#[0-9]+]] !dbg [[PROGRAM:![0-9]+]]
// CHECK: call {{.*}} @__gw_directive(ptr noundef @{{[^,]*}}, ptr noundef %0, i64 noundef 8)
// CHECK: @llvm.var.annotation{{.*}}(ptr %i,
// CHECK: for.cond:
// CHECK: call void @__gw_loop(ptr noundef %{{[0-9]+}}, i32 noundef 0){{.*}} !dbg
// CHECK: attributes [[BODY]] = {{.*}}"gangway-body"
// CHECK: [[PROGRAM]] = distinct !DISubprogram(name: "scale"
// CHECKED: call void @scale.body(ptr %sum, ptr %n.addr, ptr %a.addr)
double scale(double *restrict a, int n, const int *unused) {
  double sum = 0;
#pragma acc parallel loop gang copy(a[0:n]) copyin(unused[0:4]) reduction(max : sum)
  for (int i = 0; i < n; ++i)
    sum += a[i] * weights[i % 2] + table[i % 8];
  return sum;
}
