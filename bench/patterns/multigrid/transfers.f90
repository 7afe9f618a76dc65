module multigrid_transfers
  use multigrid_operators, only: dp
  implicit none
contains
  ! Sets up the problem of a coarse grid of n^3 cells.
  subroutine restrict(n, r, f, u)
    integer, intent(in) :: n
    real(dp), intent(in) :: r(0:2*n+1,0:2*n+1,0:2*n+1)
    real(dp), dimension(0:n+1,0:n+1,0:n+1) :: f, u
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, n
      do j = 1, n
        do i = 1, n
          f(i,j,k) = 0.125d0 * (r(2*i-1,2*j-1,2*k-1) + r(2*i,2*j-1,2*k-1) + r(2*i-1,2*j,2*k-1) + r(2*i,2*j,2*k-1) &
                              + r(2*i-1,2*j-1,2*k) + r(2*i,2*j-1,2*k) + r(2*i-1,2*j,2*k) + r(2*i,2*j,2*k))
          u(i,j,k) = 0
        end do
      end do
    end do
  end subroutine

  ! Corrects a fine grid of n^3 cells.
  subroutine prolong(n, coarse, u)
    integer, intent(in) :: n
    real(dp), intent(in) :: coarse(0:n/2+1,0:n/2+1,0:n/2+1)
    real(dp), intent(inout), dimension(0:n+1,0:n+1,0:n+1) :: u
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, n
      do j = 1, n
        do i = 1, n
          u(i,j,k) = u(i,j,k) + coarse((i+1)/2,(j+1)/2,(k+1)/2)
        end do
      end do
    end do
  end subroutine
end module
