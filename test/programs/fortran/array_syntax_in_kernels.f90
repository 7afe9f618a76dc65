! Array assignments, where, forall, do concurrent and the reducing intrinsics
! give Fortran's results under kernels, also when the two sides overlap.
program array_syntax_in_kernels
  implicit none
  integer, parameter :: n = 300
  integer, allocatable :: a(:), b(:), grid(:, :)
  integer, target :: t(n)
  integer, pointer :: p(:), q(:)
  integer :: ramp(n), i, j, total, most, least, positive, dot, rows(n)
  logical :: some, every

  ramp = [(i, i = 1, n)]
  allocate(a(n), b(0:n - 1), grid(n, 7))
  !$acc kernels
  a = ramp - 100
  b = 2 * a + 1
  grid = 3
  grid(:, 2) = a
  !$acc end kernels
  if (any(b /= 2 * ramp - 199) .or. any(grid(:, 2) /= ramp - 100)) error stop 1
  if (any(grid(:, 3:) /= 3) .or. lbound(b, 1) /= 0) error stop 2

  !$acc kernels
  total = sum(a)
  most = maxval(abs(a - b))
  least = minval(grid)
  positive = count(a > 0)
  dot = dot_product(a, b)
  some = any(a == 17)
  every = all(a < n - 100)
  rows = sum(grid, dim=2)
  !$acc end kernels
  if (total /= sum(a) .or. most /= maxval(abs(a - b)) .or. least /= -99) error stop 3
  if (positive /= 200 .or. dot /= dot_product(a, b) .or. .not. some .or. every) error stop 4
  if (any(rows /= a + 18)) error stop 5

  !$acc kernels
  where (a > 0)
    a = -a
    b = 1
  elsewhere
    b = 0
  end where
  !$acc end kernels
  if (any(a /= -abs(ramp - 100)) .or. sum(b) /= 200) error stop 6

  a = ramp
  !$acc kernels
  a(2:n) = a(1:n - 1)
  a = a(n:1:-1)
  !$acc end kernels
  if (any(a /= [(i, i = n - 1, 1, -1), 1])) error stop 7

  t = ramp
  p => t(1:n - 1)
  q => t(2:n)
  !$acc kernels copy(t)
  q = p
  !$acc end kernels
  if (any(t /= [1, (i, i = 1, n - 1)])) error stop 8

  total = 0
  !$acc kernels
  forall (i = 1:n, j = 1:7, i /= j) grid(i, j) = i * j
  do concurrent (j = 1:7, i = 1:n, i == j)
    grid(i, j) = i * j
  end do
  do concurrent (i = 1:n) reduce(+:total) local(j)
    j = 2 * i
    total = total + j
  end do
  !$acc end kernels
  if (any(grid /= reshape([((i * j, i = 1, n), j = 1, 7)], [n, 7]))) error stop 9
  if (total /= n * (n + 1)) error stop 10

  !$acc parallel loop
  do concurrent (j = 1:7, i = 1:n)
    grid(i, j) = grid(i, j) + 1
  end do
  !$acc parallel loop
  grid(:, 1) = grid(:, 1) + 1
  if (any(grid(:, 1) /= ramp + 2) .or. any(grid(:, 7) /= 7 * ramp + 1)) error stop 11
  call spread_and_search(ramp(7:1:-2), 3)
  print '(a)', 'ok'
contains
  subroutine spread_and_search(v, copies)
    integer, intent(in) :: v(-1:), copies
    integer :: outer(4, copies), square(4, 4), cube(4, 2, copies), places(5)
    logical :: marks(copies, 4)
    character(8) :: mode
    mode = 'fast'
    square = reshape([(i, i = 1, 16)], [4, 4])
    !$acc kernels
    outer = spread(2 * v, 2, copies) + spread(ramp(1:copies), 1, size(v))
    cube = spread(outer, dim=2, ncopies=2)
    marks = spread(v > 3, 1, copies)
    where (spread(v == 5, 2, copies)) outer = 0
    square = spread(square(4, :), 2, 4)
    square(1, :) = spread(square(2, 1) + 1, 1, 4)
    square(:, 4) = spread(square(4, 4), 1, 4) + 1
    places(1) = findloc(v, 5, dim=1)
    places(2) = findloc(v, 4, dim=1)
    places(3) = findloc(v > 3, .true., dim=1, back=.true.)
    places(4) = findloc(real(v / 4), 0.0, dim=1, mask=v < 3)
    places(5) = 0
    if (trim(mode) == 'fast' .and. 'fast?' /= trim(mode)) places(5) = 1
    !$acc end kernels
    do j = 1, copies
      if (any(cube(:, 1, j) /= 2 * v + j) .or. any(cube(:, 2, j) /= 2 * v + j)) error stop 12
      if (any(outer(:, j) /= [14 + j, 0, 6 + j, 2 + j])) error stop 13
      if (any(marks(j, :) .neqv. v > 3)) error stop 14
      if (any(square(:, j) /= [9, 8, 12, 16]) .or. any(square(:, 4) /= 17)) error stop 15
    end do
    if (any(places /= [2, 0, 2, 4, 1])) error stop 16
  end subroutine
end program
