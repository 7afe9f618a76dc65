module channel_momentum
  use channel_state
  implicit none
contains
  subroutine choose_step
    real(dp) :: fastest
    integer :: i, j
    fastest = 0
    !$acc parallel loop collapse(2) default(present) reduction(max:fastest)
    !$omp parallel do reduction(max:fastest)
    do j = 1, ny
      do i = 1, nx
        fastest = max(fastest, abs(u(i,j)) + abs(v(i,j)))
      end do
    end do
    dt = 0.4d0 / (fastest + 4 * viscosity)
  end subroutine

  ! The flow enters on the left, leaves on the right, and sticks to the walls.
  subroutine bound_velocity(a, b)
    real(dp), intent(inout), dimension(0:nx+1,0:ny+1) :: a, b
    integer :: i, j
    !$acc parallel loop present(a, b)
    do j = 1, ny
      a(0,j) = 1
      b(0,j) = -b(1,j)
      a(nx+1,j) = a(nx,j)
      b(nx+1,j) = b(nx,j)
    end do
    !$acc parallel loop present(a, b)
    do i = 0, nx + 1
      a(i,0) = -a(i,1)
      b(i,0) = 0
      a(i,ny+1) = -a(i,ny)
      b(i,ny) = 0
      b(i,ny+1) = 0
    end do
  end subroutine

  subroutine predict
    real(dp) :: across, carried, spread
    integer :: i, j
    !$acc parallel loop collapse(2) default(present) private(across, carried, spread)
    !$omp parallel do private(across, carried, spread)
    do j = 1, ny
      do i = 1, nx
        across = 0.25d0 * (v(i,j) + v(i+1,j) + v(i,j-1) + v(i+1,j-1))
        carried = 0.5d0 * (u(i,j) * (u(i+1,j) - u(i-1,j)) + across * (u(i,j+1) - u(i,j-1)))
        spread = u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1) - 4 * u(i,j)
        us(i,j) = mask(i,j) * mask(i+1,j) * (u(i,j) + dt * (viscosity * spread - carried))
      end do
    end do
    !$acc parallel loop collapse(2) default(present) private(across, carried, spread)
    !$omp parallel do private(across, carried, spread)
    do j = 1, ny
      do i = 1, nx
        across = 0.25d0 * (u(i,j) + u(i,j+1) + u(i-1,j) + u(i-1,j+1))
        carried = 0.5d0 * (v(i,j) * (v(i,j+1) - v(i,j-1)) + across * (v(i+1,j) - v(i-1,j)))
        spread = v(i-1,j) + v(i+1,j) + v(i,j-1) + v(i,j+1) - 4 * v(i,j)
        vs(i,j) = mask(i,j) * mask(i,j+1) * (v(i,j) + dt * (viscosity * spread - carried))
      end do
    end do
  end subroutine

  subroutine correct
    integer :: i, j
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do j = 1, ny
      do i = 1, nx
        u(i,j) = us(i,j) - mask(i,j) * mask(i+1,j) * (p(i+1,j) - p(i,j))
        v(i,j) = vs(i,j) - mask(i,j) * mask(i,j+1) * (p(i,j+1) - p(i,j))
      end do
    end do
  end subroutine
end module
