// The operands are base, holder, then start, length and stride for each
// dimension, and last the size of an element. A subscript with no colon also
// gives the extent of its dimension, after the length.
// RUN: %markers -O1 -fno-inline %s | sed 's/ noundef//g; s/ nonnull//g' | FileCheck %s
// RUN: %markers %s | %readable | FileCheck %s --check-prefix=JSON

double grid[10][20];
float **rows;
void *raw;
struct mesh {
  int count;
  short *cells;
} meshes[3], *current;

// CHECK-LABEL: @sections(
void sections(long n) {
  // CHECK: @__gw_directive(ptr @{{[^,]*}}, ptr @grid, i64 2, i64 8, i64 160, i64 0, i64 20, i64 8, i64 8)
#pragma acc update self(grid[2:][:])
  // CHECK: ptr @grid, i64 1600)
#pragma acc update host(grid)
  // CHECK: ptr @grid, i64 0, i64 %n, i64 10, i64 160, i64 0, i64 5, i64 20, i64 8, i64 8)
#pragma acc update device(grid[n][5])
  // CHECK: @grid, i64 480), i64 1, i64 %n, i64 8, i64 8)
#pragma acc update device(grid[3][1 ? 1 : 2:n])
  // CHECK: ptr @rows, i64 0, i64 %n, i64 8, i64 0, i64 7, i64 4, i64 4)
  // JSON: clause:create,{{.*}}indirect:true,{{.*}}indirect:false,{{.*}}text:rows[:n][:7]{{.*}}zero:true
#pragma acc enter data pcreate(zero : rows[:n][:7])
  // CHECK: ptr @raw, i64 0, i64 %n, i64 1, i64 1)
  // JSON: alwaysIn:true,alwaysOut:false,arguments:[],capture:false,clause:copyin,
#pragma acc enter data present_or_copyin(always, readonly : raw[:n])
  // CHECK: @meshes, i64 24), i64 0, i64 %n, i64 2, i64 2)
#pragma acc enter data copyin(meshes[1].cells[:n])
  // CHECK: ptr @current, i64 16, ptr %{{[0-9]+}}, ptr @rows, i64 0)
  // JSON: clause:delete,count:0,items:[{barePointer:true,
#pragma acc exit data delete(current, rows), finalize
}

// CHECK-LABEL: @declared(
void declared(long n, double a[n][n]) {
  // CHECK: [[ROW:%.*]] = shl {{.*}} %n, 3
  // CHECK: ptr %a, ptr %a.addr, i64 0, i64 %n, i64 [[ROW]], i64 [[ROW]])
#pragma acc enter data copyin(a)
}

// CHECK-LABEL: @reductions.body(
void reductions(void) {
  _Bool any = 0;
  // CHECK: ptr @grid, i64 0, i64 200, i64 8, i64 8,
  // JSON: number:real,objectBytes:-1,text:grid,variable:-1}],namesDevice:false,op:+,{{.*}}number:unsigned,objectBytes:-1,text:any,variable:-1}],namesDevice:false,op:||
#pragma acc parallel loop reduction(+ : grid, any)
  for (int i = 0; i < 9; ++i)
    any += grid[i][0] += 1;
  // CHECK: ptr @grid, i64 3, i64 1, i64 160, i64 4, i64 1, i64 8, i64 8)
#pragma acc parallel loop reduction(* : grid[3][4])
  for (int i = 0; i < 9; ++i)
    grid[3][4] *= 2;
}
