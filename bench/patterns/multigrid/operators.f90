module multigrid_operators
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  subroutine fill_halo(n, u)
    integer, intent(in) :: n
    real(dp), intent(inout), dimension(0:n+1,0:n+1,0:n+1) :: u
    integer :: i, j, k
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do k = 1, n
      do j = 1, n
        u(0,j,k) = u(1,j,k)
        u(n+1,j,k) = u(n,j,k)
      end do
    end do
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do k = 1, n
      do i = 1, n
        u(i,0,k) = u(i,1,k)
        u(i,n+1,k) = u(i,n,k)
      end do
    end do
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        u(i,j,0) = u(i,j,1)
        u(i,j,n+1) = u(i,j,n)
      end do
    end do
  end subroutine

  subroutine copy_cells(n, from, to)
    integer, intent(in) :: n
    real(dp), dimension(0:n+1,0:n+1,0:n+1) :: from, to
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, n
      do j = 1, n
        do i = 1, n
          to(i,j,k) = from(i,j,k)
        end do
      end do
    end do
  end subroutine

  subroutine relax(n, c, u, f, next)
    integer, intent(in) :: n
    real(dp), intent(in) :: c
    real(dp), dimension(0:n+1,0:n+1,0:n+1) :: u, f, next
    real(dp) :: around, weight
    integer :: i, j, k
    weight = 0.8d0 / (1 + 6 * c)
    call fill_halo(n, u)
    !$acc parallel loop collapse(3) default(present) private(around)
    !$omp parallel do private(around)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          around = u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1)
          next(i,j,k) = 0.2d0 * u(i,j,k) + weight * (f(i,j,k) + c * around)
        end do
      end do
    end do
  end subroutine

  subroutine residual(n, c, u, f, r)
    integer, intent(in) :: n
    real(dp), intent(in) :: c
    real(dp), dimension(0:n+1,0:n+1,0:n+1) :: u, f, r
    real(dp) :: around
    integer :: i, j, k
    call fill_halo(n, u)
    !$acc parallel loop collapse(3) default(present) private(around)
    !$omp parallel do private(around)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          around = u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1)
          r(i,j,k) = f(i,j,k) + c * around - (1 + 6 * c) * u(i,j,k)
        end do
      end do
    end do
  end subroutine

  real(dp) function norm(n, r)
    integer, intent(in) :: n
    real(dp), intent(in), dimension(0:n+1,0:n+1,0:n+1) :: r
    real(dp) :: total
    integer :: i, j, k
    total = 0
    !$acc parallel loop collapse(3) default(present) reduction(+:total)
    !$omp parallel do reduction(+:total)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          total = total + r(i,j,k)**2
        end do
      end do
    end do
    norm = sqrt(total)
  end function
end module
