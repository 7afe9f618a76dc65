! A routine's automatic arrays, temporaries and allocatables take no heap.
! ENV: NV_ACC_CUDA_HEAPSIZE=1K
program main
  use columns
  implicit none
  real(8), allocatable :: x(:, :), t(:, :, :)
  real(8) :: sums(50)
  integer :: n, i, k
  do n = 40, 1040, 1000
    x = reshape([((k, k = 1, n), i = 1, 50)], [n, 50])
    !$acc parallel loop copy(x) copyout(sums)
    do i = 1, 50
      call reverse_and_add(n, x(:, i))
      sums(i) = twice_the_sum(x(:, i))
    end do
    if (any(x(1, :) /= 2*n) .or. any(x(n, :) /= 2)) error stop 'seq routine'
    if (any(sums /= 2*n*(n + 1))) error stop 'allocatable'
  end do

  t = reshape([((i, i = 1, 70), k = 1, 30*9)], [70, 30, 9])
  !$acc parallel loop gang copy(t)
  do k = 1, 9
    call flip(70, 30, t(:, :, k))
  end do
  do i = 1, 70
    if (any(t(i, :, :) /= 2*(71 - i))) error stop 'vector routine'
  end do
  print '(a)', 'ok'
end program
