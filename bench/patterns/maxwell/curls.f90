module yee_curls
  use yee_grid
  implicit none
contains
  subroutine update_h
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          hx(i,j,k) = hx(i,j,k) - courant * (ez(i,j+1,k) - ez(i,j,k) - ey(i,j,k+1) + ey(i,j,k))
        end do
      end do
    end do
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          hy(i,j,k) = hy(i,j,k) - courant * (ex(i,j,k+1) - ex(i,j,k) - ez(i+1,j,k) + ez(i,j,k))
        end do
      end do
    end do
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 2, nz
      do j = 1, ny
        do i = 1, nx
          hz(i,j,k) = hz(i,j,k) - courant * (ey(i+1,j,k) - ey(i,j,k) - ex(i,j+1,k) + ex(i,j,k))
        end do
      end do
    end do
  end subroutine

  subroutine update_e
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 2, nz
      do j = 1, ny
        do i = 1, nx
          ex(i,j,k) = ca(medium(i,j,k)) * ex(i,j,k) &
                    + cb(medium(i,j,k)) * (hz(i,j,k) - hz(i,j-1,k) - hy(i,j,k) + hy(i,j,k-1))
        end do
      end do
    end do
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 2, nz
      do j = 1, ny
        do i = 1, nx
          ey(i,j,k) = ca(medium(i,j,k)) * ey(i,j,k) &
                    + cb(medium(i,j,k)) * (hx(i,j,k) - hx(i,j,k-1) - hz(i,j,k) + hz(i-1,j,k))
        end do
      end do
    end do
    !$acc parallel loop collapse(3) default(present)
    !$omp parallel do
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          ez(i,j,k) = ca(medium(i,j,k)) * ez(i,j,k) &
                    + cb(medium(i,j,k)) * (hy(i,j,k) - hy(i-1,j,k) - hx(i,j,k) + hx(i,j-1,k))
        end do
      end do
    end do
  end subroutine
end module
