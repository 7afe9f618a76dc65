! What programs written for nvfortran rely on, and the specification does not say.
module settings
  integer :: factor = 3
  !$acc declare present(factor)
contains
  subroutine scale(a, n)
    use iso_c_binding
    implicit none
    real, dimension(2, n) :: a
    integer(kind=c_long), value :: n
    !$acc kernels
    a = factor * a
    !$acc end kernels
  end subroutine

  subroutine negate(column, n)
    !$acc routine vector
    integer :: n, i
    real :: column(n)
    !$acc data present(column)
    !$acc loop vector
    do i = 1, n
      column(i) = -column(i)
    end do
    !$acc end data
  end subroutine
end module

program nvfortran_habits
  use settings
  implicit none
  type mesh
    integer, allocatable :: next(:)
    real, allocatable :: width(:), area(:, :)
    real, pointer :: every_other(:)
  end type
  type(mesh) :: m
  real, target :: all(20)
  real, allocatable :: a(:, :)
  integer :: j, k, n

  ! The upper bounds in a(n, n) stop at the array's own.
  n = 4
  allocate(a(0:n - 1, 0:n - 1))
  a = 0
  !$acc data copy(a(n, n))
  !$acc kernels present(a)
  !$acc loop independent
  do k = 0, n - 1
    ! The enclosing loop's index keeps its value.
    !$acc loop independent private(j, k)
    do j = 0, n - 1
      a(j, k) = 10 * k + j
    end do
  end do
  !$acc end kernels
  !$acc end data
  if (sum(a) /= 264) error stop 'private index'
  call scale(a, 8_8)
  if (sum(a) /= 3 * 264) error stop 'bound before its type'

  !$acc parallel loop gang copy(a)
  do k = 0, n - 1
    call negate(a(:, k), n)
  end do
  if (sum(a) /= -3 * 264) error stop 'data in a routine'

  ! Components with no clause are copied whole, whatever their subscripts.
  allocate(m%width(-2:7), m%area(10, 2))
  m%next = [(mod(3 * j, 10) + 1, j = 1, 10)]
  m%width = [(j, j = 1, 10)]
  m%area = -1
  all = [(j, j = 1, 20)]
  m%every_other => all(20:1:-2)
  !$acc parallel loop
  do j = 1, 10
    m%area(m%next(j), 2) = m%width(m%next(j) - 3) * m%every_other(m%next(j))
  end do
  if (any(m%area(:, 1) /= -1)) error stop 'untouched'
  if (any(m%area(:, 2) /= [(j * (22 - 2 * j), j = 1, 10)])) error stop 'components'
  call own_routines
  call host_routine(all(2))
  if (all(2) /= 1) error stop 'routine on the host'
  print *, 'ok'
contains
  ! No kernel calls it.
  subroutine host_routine(x)
    !$acc routine seq
    real :: x
    x = 1
  end subroutine

  subroutine own_routines
    use accel_lib
    use openacc
    use iso_c_binding
    type(c_devptr) :: address
    !$acc data copyin(a)
    address = acc_deviceptr(a)
    call acc_clear_freelists
    if (.not. c_associated(address, acc_deviceptr(a))) error stop 'c_devptr'
    !$acc end data
    if (acc_get_free_memory() > acc_get_memory()) error stop 'memory'
  end subroutine
end program
