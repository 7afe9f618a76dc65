module channel_pressure
  use channel_state
  implicit none
contains
  subroutine bound_pressure
    !$acc kernels default(present)
    p(0,1:ny) = p(1,1:ny)
    p(1:nx,0) = p(1:nx,1)
    p(1:nx,ny+1) = p(1:nx,ny)
    !$acc end kernels
  end subroutine

  subroutine sweep
    real(dp) :: inflow
    integer :: i, j
    !$acc parallel loop collapse(2) default(present) private(inflow)
    !$omp parallel do private(inflow)
    do j = 1, ny
      do i = 1, nx
        inflow = mask(i-1,j) * (p(i-1,j) - p(i,j)) + mask(i+1,j) * (p(i+1,j) - p(i,j)) &
               + mask(i,j-1) * (p(i,j-1) - p(i,j)) + mask(i,j+1) * (p(i,j+1) - p(i,j))
        pnew(i,j) = mask(i,j) * (p(i,j) + 0.22d0 * (inflow - div(i,j)))
      end do
    end do
  end subroutine

  subroutine solve_pressure(sweeps)
    integer, intent(in) :: sweeps
    real(dp), pointer, contiguous :: old(:,:)
    integer :: i, j, s
    !$acc parallel loop collapse(2) default(present)
    !$omp parallel do
    do j = 1, ny
      do i = 1, nx
        div(i,j) = us(i,j) - us(i-1,j) + vs(i,j) - vs(i,j-1)
      end do
    end do
    do s = 1, sweeps
      call sweep
      old => p
      p => pnew
      pnew => old
      call bound_pressure
    end do
  end subroutine
end module
