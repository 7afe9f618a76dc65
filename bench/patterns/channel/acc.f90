function run(n, fluid, along, across) result(time) bind(C)
  use bench
  use channel_momentum
  use channel_pressure
  implicit none
  integer(c_int), value :: n
  real(dp), dimension(0:n+1,0:n+1) :: fluid, along, across
  real(dp) :: time
  integer :: s
  nx = n
  ny = n
  mask = fluid
  u = along
  v = across
  allocate(us, vs, div, source=u)
  allocate(p(0:n+1,0:n+1), pnew(0:n+1,0:n+1), source=0d0)
  time = 0
  !$acc data copy(u, v) copyin(us, vs, div, mask, p, pnew)
  do while (bench_repeat() /= 0)
    do s = 1, 2
      call choose_step
      call bound_velocity(u, v)
      call predict
      call bound_velocity(us, vs)
      call solve_pressure(20)
      call correct
      time = time + dt
    end do
  end do
  !$acc end data
  along = u
  across = v
end function
