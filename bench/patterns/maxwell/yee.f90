module yee_grid
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: courant = 0.5d0
  integer :: nx, ny, nz
  real(dp), allocatable, dimension(:,:,:) :: ex, ey, ez, hx, hy, hz
  integer, allocatable :: medium(:,:,:)
  real(dp), allocatable :: ca(:), cb(:)
end module
