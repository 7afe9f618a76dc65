! nvfortran lets both clauses name a variable.
program main
  implicit none
  integer :: i, square, largest, total

  largest = 0
  total = 0
  !$acc parallel loop private(square, largest) reduction(max:largest) &
  !$acc reduction(+:total) private(total)
  do i = 1, 100
    square = i * i
    largest = max(largest, square)
    total = total + square
  end do
  if (largest /= 10000 .or. total /= 338350) error stop 1
  print '(a)', 'ok'
end program
