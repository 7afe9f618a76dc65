! Hints for other compilers may stand on either side of a directive.
! RUN: %gwfortran -acc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
subroutine clear(a, n)
  real :: a(n, n)
  !dir$ ivdep
  !$acc parallel loop gang copyout(a)
  do j = 1, n
    !$acc loop vector
    !dir$ unroll 2
    !dir$ vector always
    ! CHECK: [[@LINE+1]], !$acc loop {{.*}}threadIdx.x
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end subroutine
