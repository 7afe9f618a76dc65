module channel_state
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: viscosity = 0.3d0
  integer :: nx, ny
  real(dp) :: dt
  real(dp), allocatable, dimension(:,:) :: u, v, us, vs, div, mask
  real(dp), pointer, contiguous, dimension(:,:) :: p, pnew
end module
