! An axis with one block of one thread may carry a recurrence.
! FLAGS: -cuda
program one_thread_keeps_the_order
  implicit none
  integer, device :: a(1000), b(64, 50)
  integer :: last(1000), plane(64, 50), i, j
  a = 1
  b = 1
  !$cuf kernel do <<<1, 1>>>
  do i = 2, 1000
    a(i) = a(i - 1) + a(i)
  end do
  !$cuf kernel do(2) <<<(*, 1), (32, 1)>>>
  do j = 2, 50
    do i = 1, 64
      b(i, j) = b(i, j - 1) + b(i, j)
    end do
  end do
  last = a
  plane = b
  if (last(1000) /= 1000 .or. any(plane(:, 50) /= 50)) error stop 1
  print '(a)', 'ok'
end program
