module yee_boundaries
  use yee_grid
  implicit none
contains
  ! Copies the two components that lie in each periodic face to its halo.
  subroutine wrap(fx, fy, fz, ito, ifrom, jto, jfrom)
    real(dp), intent(inout), dimension(0:nx+1,0:ny+1,0:nz+1) :: fx, fy, fz
    integer, intent(in) :: ito, ifrom, jto, jfrom
    integer :: i, j, k
    !$acc parallel loop collapse(2) present(fy, fz)
    !$omp parallel do
    do k = 1, nz
      do j = 1, ny
        fy(ito,j,k) = fy(ifrom,j,k)
        fz(ito,j,k) = fz(ifrom,j,k)
      end do
    end do
    !$acc parallel loop collapse(2) present(fx, fz)
    !$omp parallel do
    do k = 1, nz
      do i = 1, nx
        fx(i,jto,k) = fx(i,jfrom,k)
        fz(i,jto,k) = fz(i,jfrom,k)
      end do
    end do
  end subroutine

  subroutine drive(step)
    integer, intent(in) :: step
    real(dp) :: current
    integer :: i, j
    current = 0.1d0 * sin(0.2d0 * step)
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do j = 1, ny
      do i = 1, nx
        ex(i,j,nz/2) = ex(i,j,nz/2) + current
      end do
    end do
  end subroutine
end module
