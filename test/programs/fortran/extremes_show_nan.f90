! A field of NaNs does not look like one that has converged.
program extremes
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 300
  real(8) :: a(n), nan, big, small, none, each(2)
  integer :: i
  nan = ieee_value(nan, ieee_quiet_nan)

  a = nan
  call intrinsics()
  if (big == big .or. small == small .or. none /= -huge(none)) error stop 1
  a(5) = 4
  a(200) = -2
  call intrinsics()
  if (big /= 4 .or. small /= -2 .or. none /= -huge(none)) error stop 2
  a(5) = ieee_value(nan, ieee_negative_inf)
  a(200) = nan
  call intrinsics()
  if (big <= huge(big) .or. small /= a(5)) error stop 3
  !$acc kernels
  big = maxval(a)
  !$acc end kernels
  if (big /= a(5)) error stop 7

  i = command_argument_count()
  !$acc kernels
  big = maxval(a(:i))
  small = minval(a, mask=a /= a)
  !$acc end kernels
  if (big /= -huge(big) .or. small == small) error stop 6

  a = nan
  big = 0
  small = 0
  none = 0
  each = 0
  !$acc parallel loop reduction(max:big, each, none) reduction(min:small)
  do i = 1, n
    big = max(big, abs(a(i)))
    small = min(small, a(i))
    each(mod(i, 2) + 1) = max(each(mod(i, 2) + 1), a(i))
    if (a(i) > none) none = a(i)
  end do
  if (big == big .or. small == small .or. any(each == each)) error stop 4
  if (none /= 0) error stop 5
  print '(a)', 'ok'
contains
  subroutine intrinsics()
    !$acc kernels
    big = maxval(abs(a))
    small = minval(a)
    none = maxval(a, mask=a > 10)
    !$acc end kernels
  end subroutine
end program
