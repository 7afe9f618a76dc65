! The schedules on arrays with descriptors and lower bounds.
program fortran_arrays
  implicit none
  real(8), allocatable :: a(:, :, :), b(:, :, :), want(:, :, :)
  integer :: n, i
  do n = 20, 21
    allocate (a(-1:n - 2, n, 0:n - 1))
    a = reshape([(mod(i * 37, 11), i = 1, n**3)], shape(a))
    b = 0 * a
    want = b
    want(lbound(b, 1) + 2:ubound(b, 1), :, lbound(b, 3) + 2:ubound(b, 3) - 2) = &
      a(1:, :, 0:n - 5) + 2 * a(1:, :, 4:) - a(-1:n - 4, :, 2:n - 3)
    call smooth(a, b)
    if (any(b /= want)) error stop 'the stencil differs'
    call multiply(a(:, :, 0), a(:, :, 1), b(:, :, 1))
    if (any(b(:, :, 1) /= want(:, :, 1) + matmul(a(:, :, 0), a(:, :, 1)))) &
      error stop 'the product differs'
    call descend(a(:, :, 2), b(:, :, 2))
    do i = 1, n
      if (any(b(:, i, 2) /= sum(a(:, 1:n + 1 - i, 2), 2))) error stop 'the columns differ'
    end do
    deallocate (a, b, want)
  end do
  print '(a)', 'ok'
contains
  subroutine smooth(a, b)
    real(8) :: a(:, :, :), b(:, :, :)
    integer :: i, j, k
    !$acc parallel loop collapse(3) copyin(a) copy(b)
    do k = 3, size(a, 3) - 2
      do j = 1, size(a, 2)
        do i = 3, size(a, 1)
          b(i, j, k) = a(i, j, k - 2) + 2 * a(i, j, k + 2) - a(i - 2, j, k)
        end do
      end do
    end do
  end subroutine

  subroutine multiply(a, b, c)
    real(8) :: a(:, :), b(:, :), c(:, :)
    integer :: i, j, k
    !$acc kernels copyin(a, b) copy(c)
    do j = 1, size(c, 2)
      do k = 1, size(a, 2)
        do i = 1, size(c, 1)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine descend(a, b)
    real(8) :: a(:, :), b(:, :), above(50)
    integer :: i, k, n
    n = size(a, 2)
    !$acc parallel loop private(above) copyin(a) copyout(b)
    do i = 1, size(a, 1)
      above(1) = a(i, 1)
      do k = 2, n
        above(k) = above(k - 1) + a(i, k)
      end do
      do k = 1, n
        b(i, k) = above(n + 1 - k)
      end do
    end do
  end subroutine
end program
