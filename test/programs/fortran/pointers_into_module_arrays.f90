! Pointers into a module's array, where constructs are fused or a clause is skipped.
module pointer_targets
  real(8), target :: a(0:22)
end module

program main
  use pointer_targets
  implicit none
  real(8), pointer :: row(:), one
  integer :: i, step
  a = 1
  row(0:) => a(0:22)
  !$acc data copy(a)
  do step = 1, 2
    !$acc kernels
    !$acc loop independent
    do i = 0, 22
      a(i) = row(i) + 1
    end do
    !$acc end kernels
    !$acc kernels
    do i = 0, 22
      row(i) = 2*row(i)
    end do
    row(0:) => a(0:22)
    !$acc end kernels
  end do
  !$acc end data
  if (any(a /= 10)) error stop 'fused'

  one => a(20)
  !$acc data if(command_argument_count() > 9) copy(a)
  !$acc kernels
  do i = 0, 15
    a(i) = one + i
  end do
  !$acc end kernels
  !$acc end data
  if (any(a(:15) /= [(10 + i, i=0, 15)])) error stop 'skipped'
  print '(a)', 'ok'
end program
