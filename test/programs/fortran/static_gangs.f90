! `gang(static:)` deals chunks to the gangs in turn, and a gang's private
! variable lasts from one loop to the next.
program main
  implicit none
  integer, parameter :: n = 24
  integer :: i, chunk, last, r(n)
  do chunk = 1, 3
    !$acc parallel num_gangs(4) private(last) copyout(r)
    !$acc loop gang(static:chunk)
    do i = 1, n
      last = i
    end do
    !$acc loop gang(static:chunk) vector
    do i = 1, n
      r(i) = last
    end do
    !$acc end parallel
    if (any(r /= [(n - chunk*(3 - mod((i - 1)/chunk, 4)), i = 1, n)])) error stop 'chunks'
  end do

  !$acc parallel num_gangs(n) private(last) copyout(r)
  !$acc loop gang(static:*)
  do i = 1, n
    last = 7*i
  end do
  !$acc loop gang(static:*)
  do i = 1, n
    r(i) = last
  end do
  !$acc end parallel
  if (any(r /= [(7*i, i = 1, n)])) error stop 'star'

  !$acc kernels loop gang(num:2, static:5) copy(r)
  do i = 1, n
    r(i) = r(i)/7
  end do
  if (any(r /= [(i, i = 1, n)])) error stop 'kernels'
  print '(a)', 'ok'
end program
