! Pointers to one array, and sections with strides, keep a loop parallel.
! REQUIRES: fortran
! RUN: %gwfortran -acc -O2 %s -o %t
! RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | FileCheck %s --implicit-check-not=warning
! RUN: env ACC_DEVICE_TYPE=emulated %t 2>&1 | FileCheck %s --implicit-check-not=warning
program main
  implicit none
  integer, parameter :: n = 200
  real(8), target :: a(n, n), b(n, n)
  real(8), pointer :: x(:, :), y(:, :), z(:, :)
  a = 1
  b = 1
  !$acc data copy(a, b)
  x => a
  y => b
  z => b
  call add()
  call double(a(1:n:2, :))
  ! CHECK: parallel so far
  print '(a)', 'parallel so far'
  flush (6)
  y => b(:, 1:n - 1)
  z => b(:, 2:n)
  call add()
  !$acc end data
  if (a(1, 1) == 2 .and. b(2, n) == n + 1) print '(a)', 'right'
contains
  subroutine add()
    integer :: i, j
    !$acc kernels
    ! CHECK: .f90:[[@LINE+2]]: warning: this loop runs in order, which is slow, because 'y' and 'z' may overlap
    ! CHECK-NEXT: put '!$acc loop independent' before it
    do j = 1, size(z, 2)
      do i = 1, size(z, 1)
        z(i, j) = x(i, j) + y(i, j)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine double(q)
    real(8) :: q(:, :)
    integer :: i, j
    !$acc kernels
    do j = 1, size(q, 2)
      do i = 1, size(q, 1)
        q(i, j) = 2*q(i, j)
      end do
    end do
    !$acc end kernels
  end subroutine
  ! CHECK: right
end program
