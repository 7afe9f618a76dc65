! Two dummy arguments do not overlap, but the next call may swap them.
! REQUIRES: fortran
! RUN: rm -rf %t.cache && mkdir %t.cache && %gwfortran %{gpu} -module %t.cache %s -o %t
! RUN: %{run} GANGWAY_SPECIALIZE=always NV_ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
!
! CHECK: fuse
! CHECK: 85300 207318
module steps
contains
  subroutine mix(a, b, n, m, margin)
    integer :: n, m, margin, a(n, m), b(n, m), i, j
    !$acc parallel loop collapse(2) present(a, b)
    do j = margin, m - margin
      do i = margin, n - margin
        b(i, j) = mod(a(i, j) + 3 * b(i, j) + 1, 1009)
      end do
    end do
  end subroutine
end module

use steps
integer, parameter :: n = 20, m = 17
integer :: a(n, m) = 1, b(n, m) = 2, step
!$acc data copy(a, b)
do step = 1, 60
  call mix(a, b, n, m, 1)
  call mix(b, a, n, m, 3)
  call mix(a, b, n, m, 2)
end do
!$acc end data
print *, sum(a), sum(b)
end
