! What a construct does to a pointer, or to a scalar by another name, holds after it.
module pointers_and_aliases_parts
  implicit none
  type levels
    real, pointer :: old(:), new(:)
  end type
  real, pointer :: declared(:)
  !$acc declare create(declared)
contains
  subroutine exchange(u, v)
    !$acc routine seq
    real, pointer :: u(:), v(:), t(:)
    t => u; u => v; v => t
  end subroutine

  function layers(n) result(r)
    integer, intent(in) :: n
    real :: r(n)
    integer :: k
    !$acc parallel loop copyout(r)
    do k = 1, n
      r(k) = k
    end do
  end function
end module

program pointers_and_aliases
  use pointers_and_aliases_parts
  implicit none
  real, target :: a(20), b(20), grid(20, 3)
  real, pointer :: u(:), v(:), t(:)
  real :: first, all(20), d(20)
  equivalence (first, all(1))
  type(levels) :: s
  integer :: i, step

  a = 0; b = 0
  u => a; v => b
  !$acc data copy(a, b)
  do step = 1, 3
    !$acc kernels
    v(:) = u(:) + 1
    t => u; u => v; v => t
    !$acc end kernels
  end do
  !$acc kernels
  do step = 1, 3
    do i = 1, 20
      v(i) = u(i) + 1
    end do
    t => u; u => v; v => t
  end do
  !$acc end kernels
  !$acc serial
  call exchange(u, v)
  t => a(3:9:2)
  !$acc end serial
  !$acc end data
  if (any(a /= 6) .or. any(b /= 5)) error stop 'swapped values'
  if (.not. associated(u, b) .or. .not. associated(t, a(3:9:2))) error stop 'swapped pointers'

  declared => a
  !$acc serial copy(a, b)
  declared => b(2:4)
  !$acc end serial
  if (.not. associated(declared, b(2:4))) error stop 'declared pointer'

  ! A pointer that each iteration sets is a temporary.
  grid = 1
  !$acc parallel loop private(t)
  do i = 1, 3
    t => grid(:, i)
    t(i) = 0
  end do
  if (sum(grid) /= 57) error stop 'temporary'

  a = 0; b = 0
  s%old => a; s%new => b
  !$acc data copy(s) copy(s%old, s%new)
  do step = 1, 3
    !$acc parallel loop
    do i = 1, 20
      s%new(i) = s%old(i) + 1
    end do
    !$acc serial private(t)
    t => s%old; s%old => s%new; s%new => t
    !$acc end serial
  end do
  !$acc end data
  if (any(b /= 3) .or. .not. associated(s%old, b)) error stop 'components'

  a = 1
  associate(middle => a(5))
    !$acc kernels
    do i = 1, 20
      a(i) = a(i) + middle
    end do
    middle = 0
    a(1) = a(5)
    !$acc end kernels
  end associate
  if (a(20) /= 3 .or. a(1) /= 0) error stop 'associate'

  all = 1
  !$acc kernels
  do i = 1, 20
    all(i) = all(i) + first
  end do
  !$acc end kernels
  if (all(20) /= 3) error stop 'equivalence'

  d = 0
  !$acc data create(d)
  d = layers(20)
  if (d(20) /= 20) error stop 'result'
  !$acc end data
  block
    real, target :: table(8, 4)
    real, pointer :: column(:)
    table = 0
    column => table(:, 1)
    !$acc kernels copy(table)
    do i = 1, 4
      column => table(:, i)
      column(1) = i
    end do
    !$acc end kernels
    if (column(1) /= 4) error stop 'pointer set in a loop'
  end block
  print *, 'ok'
end program
