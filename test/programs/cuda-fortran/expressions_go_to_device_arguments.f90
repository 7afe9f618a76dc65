! The host computes the value, and the procedure's kernels read a copy of it.
! FLAGS: -cuda -acc
module sums
  implicit none
  type scaler
    real :: factor = 2
  contains
    procedure :: scaled
  end type
contains
  real function total(a)
    real, managed, intent(in) :: a(0:)
    integer :: i
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 0, size(a) - 1
      total = total + (i + 1) * a(i)
    end do
  end function

  real function scaled(self, n, a, extra)
    class(scaler), intent(in) :: self
    integer, intent(in) :: n
    real, device, intent(in) :: a(n), extra
    integer :: i
    scaled = 0
    !$cuf kernel do
    do i = 1, n
      scaled = scaled + a(i) + extra
    end do
    scaled = scaled * self%factor
  end function

  function counted(n)
    integer, intent(in) :: n
    real :: counted(n)
    integer :: i
    counted = [(i, i = 1, n)]
  end function
end module

program main
  use sums
  implicit none
  real, managed, allocatable :: z(:)
  class(scaler), allocatable :: object
  real, parameter :: ones(3) = 1
  real :: h(3) = [1, 2, 3]
  integer :: step

  allocate (z(3), object)
  z = h
  do step = 1, 3
    if (total(z * step) /= 14 * step) error stop 1
  end do
  if (total(h + 1) /= 20) error stop 2
  if (total(counted(3)) /= 14) error stop 3
  if (total([3., 2., 1.]) /= 10) error stop 4
  if (total(ones) /= 6) error stop 5
  if (object%scaled(3, z / 2, h(2) + 1) /= 24) error stop 6
  if (total(abs(z(:0))) /= 0) error stop 7
  print '(a)', 'ok'
end program
