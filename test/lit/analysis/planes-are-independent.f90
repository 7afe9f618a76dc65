! Other planes of an array are apart, however its shape is given.
! REQUIRES: fortran
! RUN: %gwfortran -acc -O2 -Minfo=accel %s -o %t 2>&1 | FileCheck %s --implicit-check-not=prevents
! RUN: env ACC_DEVICE_TYPE=multicore NV_ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RAN --implicit-check-not=fallback
! CHECK-COUNT-8: Loop is parallelizable
! RAN: right
program planes
  implicit none
  integer, parameter :: n = 24
  real(8) :: fixed(n, n, 2)
  real(8), allocatable :: heap(:, :, :)
  integer :: i, j, m
  m = n + command_argument_count()
  fixed = 1
  allocate (heap, source=fixed)
  !$acc kernels
  do j = 1, m
    do i = 1, m
      if (j < m) fixed(i, j, 1) = fixed(i, j + 1, 2) + 1
    end do
  end do
  !$acc end kernels
  !$acc kernels
  do j = 2, m
    do i = 1, m
      heap(i, j, 1) = heap(i, j - 1, 2) + 1
    end do
  end do
  !$acc end kernels
  call assumed(heap, 1, 2)
  call explicit(fixed, m)
  if (heap(1, 2, 2) == 3 .and. fixed(1, 1, 2) == 4) print '(a)', 'right'
contains
  subroutine assumed(q, old, new)
    real(8) :: q(:, :, :)
    integer :: old, new, i, j
    !$acc kernels
    do j = 2, size(q, 2) - 1
      do i = 1, size(q, 1)
        q(i, j, new) = q(i, j - 1, old) + q(i, j + 1, old)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine explicit(q, m)
    integer :: m, i, j
    real(8) :: q(m, n, 2)
    !$acc kernels
    do j = 1, n
      do i = 1, m
        q(i, j, 2) = 2*q(i, j, 1)
      end do
    end do
    !$acc end kernels
  end subroutine
end program
