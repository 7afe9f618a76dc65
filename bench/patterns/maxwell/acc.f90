subroutine run(n, kinds, material, decay, gain, e, h) bind(C)
  use bench
  use yee_boundaries
  use yee_curls
  implicit none
  integer(c_int), value :: n, kinds
  integer(c_int) :: material(0:n+1,0:n+1,0:n+1)
  real(dp) :: decay(kinds), gain(kinds)
  real(dp), dimension(0:n+1,0:n+1,0:n+1,3) :: e, h
  integer :: s, step
  nx = n
  ny = n
  nz = n
  medium = material
  ca = decay
  cb = gain
  allocate(ex(0:n+1,0:n+1,0:n+1))
  allocate(ey, ez, hx, hy, hz, mold=ex)
  ex = e(:,:,:,1)
  ey = e(:,:,:,2)
  ez = e(:,:,:,3)
  hx = h(:,:,:,1)
  hy = h(:,:,:,2)
  hz = h(:,:,:,3)
  step = 0
  !$acc data copy(ex, ey, ez, hx, hy, hz) copyin(medium, ca, cb)
  do while (bench_repeat() /= 0)
    do s = 1, 4
      step = step + 1
      call wrap(ex, ey, ez, nx + 1, 1, ny + 1, 1)
      call update_h
      call wrap(hx, hy, hz, 0, nx, 0, ny)
      call update_e
      call drive(step)
    end do
  end do
  !$acc end data
  e(:,:,:,1) = ex
  e(:,:,:,2) = ey
  e(:,:,:,3) = ez
  h(:,:,:,1) = hx
  h(:,:,:,2) = hy
  h(:,:,:,3) = hz
end subroutine
