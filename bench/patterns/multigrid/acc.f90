module multigrid_cycle
  use bench
  use multigrid_operators
  use multigrid_transfers
  implicit none
  type level
    integer :: n
    real(dp) :: c
    real(dp), allocatable, dimension(:,:,:) :: u, f, work
  end type
  type(level) :: grids(16)
  integer :: depth
contains
  subroutine smooth(g, pairs)
    type(level), intent(inout) :: g
    integer, intent(in) :: pairs
    integer :: s
    do s = 1, pairs
      call relax(g%n, g%c, g%u, g%f, g%work)
      call relax(g%n, g%c, g%work, g%f, g%u)
    end do
  end subroutine

  subroutine v_cycle
    integer :: l
    do l = 1, depth - 1
      call smooth(grids(l), 1)
      call residual(grids(l)%n, grids(l)%c, grids(l)%u, grids(l)%f, grids(l)%work)
      call restrict(grids(l+1)%n, grids(l)%work, grids(l+1)%f, grids(l+1)%u)
    end do
    call smooth(grids(depth), 4)
    do l = depth - 1, 1, -1
      call prolong(grids(l)%n, grids(l+1)%u, grids(l)%u)
      call smooth(grids(l), 1)
    end do
  end subroutine

  real(dp) function run(n, u) bind(C)
    integer(c_int), value :: n
    real(dp) :: u(0:n+1,0:n+1,0:n+1)
    integer :: l, m
    depth = 1 + min(trailz(n), size(grids) - 1)
    do l = 1, depth
      m = n / 2**(l - 1)
      grids(l)%n = m
      grids(l)%c = 16d0 / 4**(l - 1)
      allocate(grids(l)%u(0:m+1,0:m+1,0:m+1), source=0d0)
      allocate(grids(l)%f, grids(l)%work, source=grids(l)%u)
      if (l == 1) grids(l)%u = u
      !$acc enter data copyin(grids(l)%u, grids(l)%f, grids(l)%work)
    end do
    run = 0
    do while (bench_repeat() /= 0)
      call copy_cells(n, grids(1)%u, grids(1)%f)
      call v_cycle
      call residual(n, grids(1)%c, grids(1)%u, grids(1)%f, grids(1)%work)
      run = run + norm(n, grids(1)%work)
    end do
    !$acc update self(grids(1)%u)
    u = grids(1)%u
  end function
end module
