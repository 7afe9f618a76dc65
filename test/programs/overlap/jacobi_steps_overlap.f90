! Sweeps whose waits are put off, and whose copy becomes a swap, give what the
! host does: in loops or array syntax, in one construct or several.
module steps
  implicit none
contains
  subroutine sweep(u, next, change, on_device)
    real(8), intent(in) :: u(:, :)
    real(8), intent(inout) :: next(:, :)
    real(8), intent(out) :: change
    logical, intent(in) :: on_device
    integer :: i, j
    change = 0
    !$acc data present(u, next) if(on_device)
    !$acc parallel loop collapse(2) reduction(max:change) if(on_device)
    do j = 2, size(u, 2) - 1
      do i = 2, size(u, 1) - 1
        next(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4
        change = max(change, abs(next(i, j) - u(i, j)))
      end do
    end do
    !$acc end data
  end subroutine

  subroutine solve(n, u, next, changes, on_device)
    integer, intent(in) :: n
    real(8), intent(out) :: u(n, n), next(n, n), changes
    logical, intent(in) :: on_device
    real(8) :: change, largest
    integer :: i, j, step
    u = reshape([(real(mod(i * i, 64), 8), i = 1, n * n)], [n, n])
    next = -u
    changes = 0
    !$acc data copy(u, next) if(on_device)
    do step = 1, 7
      call sweep(u, next, change, on_device)
      !$acc kernels if(on_device)
      u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
      !$acc end kernels
      changes = changes + change
    end do
    do step = 1, 7
      largest = 0
      !$acc kernels if(on_device)
      do j = 2, n - 1
        do i = 2, n - 1
          next(i, j) = (u(i - 1, j) + u(i, j + 1)) / 2
          largest = max(largest, abs(next(i, j) - u(i, j)))
        end do
      end do
      u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
      !$acc end kernels
      changes = changes + largest
    end do
    do step = 1, 7
      !$acc kernels if(on_device)
      next(2:n - 1, 2:n - 1) = (u(1:n - 2, 2:n - 1) + u(2:n - 1, 3:n)) / 2
      largest = maxval(abs(next(2:n - 1, 2:n - 1) - u(2:n - 1, 2:n - 1)))
      u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
      !$acc end kernels
      changes = changes + largest
    end do
    ! These read what `next` held before, so its copy must stay a copy.
    do step = 1, 7
      !$acc kernels if(on_device)
      largest = maxval(abs(next(2:n - 1, 2:n - 1) - 1))
      next(2:n - 1, 2:n - 1) = u(1:n - 2, 2:n - 1) + 1
      u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
      !$acc end kernels
      changes = changes + largest
    end do
    do step = 1, 7
      largest = 0
      !$acc parallel loop collapse(2) reduction(max:largest) if(on_device)
      do j = 2, n - 1
        do i = 2, n - 1
          next(i, j) = u(i + 1, j) + 1
          largest = max(largest, next(1, j) - u(1, j))
        end do
      end do
      !$acc kernels if(on_device)
      u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
      !$acc end kernels
      changes = changes + largest
    end do
    !$acc end data
  end subroutine
end module

program jacobi_steps_overlap
  use steps
  implicit none
  integer, parameter :: n = 35
  real(8) :: u(n, n, 2), next(n, n, 2), changes(2)
  call solve(n, u(:, :, 1), next(:, :, 1), changes(1), .false.)
  call solve(n, u(:, :, 2), next(:, :, 2), changes(2), .true.)
  ! Halves and quarters of small integers are exact.
  if (changes(1) /= changes(2)) error stop 'the changes differ'
  if (any(u(:, :, 1) /= u(:, :, 2))) error stop 'u differs'
  if (any(next(:, :, 1) /= next(:, :, 2))) error stop 'next differs'
  print '(a)', 'ok'
end program
