! Private copies have their type's default values, a routine may allocate by
! assignment, and `atomic` treats both parts of a complex number as one.
module parts
  implicit none
  type inner
    integer :: step = 7
  end type
  type base
    real :: weight = 2, table(3) = [1, 2, 3]
    type(inner) :: inners(2)
    real, pointer :: link(:) => null()
    character(2) :: tag = 'ab'
    integer :: unset
  end type
  type, extends(base) :: counter
    integer :: count = 0
  end type
contains
  real function energy(v)
    !$acc routine seq
    real, intent(in) :: v(:)
    real, allocatable :: a(:), b(:), scale
    allocate (a(0:size(v) - 1))
    a = 2*v
    b = a + 1
    b = b(2:)
    call double(b, a)
    deallocate (b)
    allocate (b(0:1))
    b = 2*v(2:)
    scale = 10
    energy = sum(a) + scale*lbound(b, 1) + sum(grown(v))
  end function

  subroutine double(from, to)
    real, intent(in) :: from(:)
    real, allocatable, intent(out) :: to(:)
    to = 2*from
  end subroutine

  subroutine fill(v, x)
    real, allocatable :: v(:)
    real, intent(in) :: x
    if (.not. allocated(v)) allocate (v(3))
    v = x
  end subroutine

  function grown(v)
    real, intent(in) :: v(:)
    real, allocatable :: grown(:)
    grown = v(:2)
    grown = v
  end function

  pure real function second(v)
    real, intent(in) :: v(2, 2)
    second = v(1, 2)
  end function

  real function passed_on(v)
    real :: v(:, :)
    !$acc serial copyout(passed_on)
    passed_on = second(v) + merge(100, 0, is_contiguous(v))
    !$acc end serial
  end function
end module

program main
  use parts
  implicit none
  integer, parameter :: n = 200
  type(counter) :: c, cs(4)
  type(inner), allocatable :: list(:)
  real :: r(n), x(4, n)
  real, allocatable :: own(:)
  complex(8) :: sums(2), turned, ticket(n), next
  complex :: single
  integer :: i, k

  c%weight = -1
  cs%count = -1
  allocate (list(3), source=inner(0))
  !$acc parallel loop private(c, list)
  do i = 1, n
    c%unset = i
    r(i) = c%weight*c%unset + c%table(mod(i, 3) + 1) + c%inners(2)%step + list(3)%step
    if (associated(c%link) .or. c%tag /= 'ab') r(i) = -1
  end do
  if (any(r /= [(2*i + mod(i, 3) + 15, i=1, n)])) error stop 1

  !$acc parallel private(c)
  !$acc loop gang vector
  do i = 1, n
    !$acc loop seq private(cs)
    do k = 1, 8
      cs(mod(k, 4) + 1)%count = cs(mod(k, 4) + 1)%count + i
      r(i) = cs(1)%count*c%weight
    end do
  end do
  !$acc end parallel
  if (any(r /= [(4*i, i=1, n)])) error stop 2

  x = 1
  !$acc parallel loop
  do i = 1, n
    r(i) = energy(x(:, i))
  end do
  if (any(r /= 32)) error stop 3

  !$acc parallel loop private(own)
  do i = 1, n
    allocate (own(4))
    call double(x(:, i), own)
    r(i) = sum(own)
    deallocate (own)
  end do
  if (any(r /= 8)) error stop 8

  !$acc parallel loop private(own)
  do i = 1, n
    call fill(own, real(i))
    r(i) = sum(own)
  end do
  if (any(r /= [(3*i, i=1, n)])) error stop 9
  !$acc serial private(own)
  call fill(own, 2.)
  r(1) = sum(own)
  !$acc end serial
  if (r(1) /= 6 .or. allocated(own)) error stop 10
  allocate (own(5))
  !$acc parallel loop private(own)
  do i = 1, n
    call fill(own, real(i))
    r(i) = sum(own)
  end do
  if (any(r /= [(5*i, i=1, n)])) error stop 11

  x(1, 2) = 5
  if (passed_on(x(:2, :2)) /= 5 .or. passed_on(x(:, 2:2)) /= 101) error stop 7

  sums = 0
  single = 0
  !$acc parallel loop copy(sums, single)
  do i = 1, 100*n
    !$acc atomic update
    sums(mod(i, 2) + 1) = sums(mod(i, 2) + 1) + (1, 2)
    !$acc atomic if(i > 0)
    single = single - (1, 1)
  end do
  if (any(sums /= 50*n*(1, 2)) .or. single /= -100*n*(1, 1)) error stop 4

  turned = (1, 2)
  next = 0
  !$acc parallel loop copy(turned, next, single)
  do i = 1, n
    !$acc atomic
    turned = turned/(0, 1)
    !$acc atomic capture
    next = next + (1, 2)
    ticket(i) = next
    !$acc end atomic
    !$acc atomic write
    single = cmplx(i, -i)
  end do
  if (turned /= (1, 2) .or. single%re /= -single%im) error stop 5
  if (any(ticket%im /= 2*ticket%re) .or. sum(ticket%re) /= n*(n + 1)/2) error stop 6
  print '(a)', 'ok'
end program
