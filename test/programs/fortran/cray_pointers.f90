! Weather codes cut their work arrays from one arena with Cray pointers.
module columns
contains
  subroutine column(space, n, j, total)
    !$acc routine seq
    integer(8), value :: space
    integer :: n, j, total, first(n), second(2, 0:n - 1)
    pointer (at_first, first), (at_second, second)
    at_first = space
    at_second = space + 4 * n
    first = j
    second(2, :) = first + 1
    total = sum(first) + sum(second(2, :))
  end subroutine
end module

program cray_pointers
  use columns
  integer :: arena(12, 50), totals(50), view(4)
  pointer (at, view)
  !$acc parallel loop create(arena) private(at)
  do j = 1, 50
    call column(loc(arena(1, j)), 4, j, totals(j))
    at = loc(arena(1, j))
    view(2) = view(1) + 1
    totals(j) = totals(j) + arena(2, j)
  end do
  if (any(totals /= [(9 * j + 5, j = 1, 50)])) error stop 1
  print *, 'ok'
end program
