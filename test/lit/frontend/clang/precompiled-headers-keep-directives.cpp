// RUN: %frontend -x c++-header %s -o %t.pch
// RUN: %markers -include-pch %t.pch %s | %readable | FileCheck %s
// RUN: %frontend -x c-header %s -o %t.c.pch
// RUN: %markers -x c -include-pch %t.c.pch %s | %readable | FileCheck %s

#ifndef HEADER
#define HEADER
#ifdef __cplusplus
template <class T>
#else
typedef short T;
#endif
static inline void clear(T *a) {
#pragma acc parallel loop copyout(a[0:4])
  for (int i = 0; i < 4; ++i)
    a[i] = 0;
}
#else
// CHECK: elementBytes:2,global:-1,isSharedPointer:false,kind:pointer,name:a
// CHECK: call void @__gw_loop
void use(short *a) {
  clear(a);
#ifndef __cplusplus
#pragma acc wait
#endif
}
#endif
