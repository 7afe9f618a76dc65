// RUN: %markers %s | %readable | FileCheck %s

int pick(void);

// CHECK: clause:update,count:0,items:[{barePointer:false,base:0,{{[^[]*}}dimensions:[],elementBytes:1,{{.*}}text:bins[pick()]
// CHECK: clause:capture,{{.*}}text:*bins
// CHECK-LABEL: @count(
int count(short *bins) {
  int old;
  // The address is computed once.
  // CHECK: call i32 @pick()
  // CHECK-NEXT: sext
  // CHECK-NEXT: [[X:%.*]] = getelementptr
  // CHECK-NEXT: @__gw_directive({{.*}}, ptr noundef [[X]], i64 noundef 2)
  // CHECK-NOT: @pick
  // CHECK: store i16
  // CHECK-NEXT: call void @__gw_directive_end
#pragma acc atomic
  bins[pick()]++;
#pragma acc atomic capture
  {
    old = *bins;
    *bins = 2 * *bins;
  }
  return old;
}
