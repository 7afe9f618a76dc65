! Lanes share a gang's scalar that a routine of another file updates atomically,
! and each has its own temporary.
program main
  use library
  implicit none
  integer, parameter :: rows = 8, n = 500
  integer :: i, j, count, by, temporary, counts(rows), sums(n, rows)
  by = 2
  !$acc parallel loop gang copyout(counts, sums)
  do i = 1, rows
    count = i
    !$acc loop vector
    do j = 1, n
      call bump(count, by)
      call add(i, j, temporary)
      sums(j, i) = temporary
    end do
    counts(i) = count
  end do
  if (any(counts /= [(i + 2*n, i = 1, rows)])) error stop 'counts'
  if (any(sums(:, rows) /= [(rows + j, j = 1, n)])) error stop 'sums'
  print '(a)', 'ok'
end program
