! The expected values are those of cuRAND's own header, curand_kernel.h.
program main
  use openacc_curand
  implicit none
  integer(8) :: seeds(4) = [7_8, -3_8, 1234567890123_8, 42_8]
  integer(4) :: sequences(4) = [0, 1, 1000003, 5]
  integer(8) :: offsets(4) = [0_8, 0_8, 0_8, 9876543210_8]
  real(8), parameter :: expected(7, 4) = reshape([ &
    1294048771d0, 0.96320534d0, 0.9053401957141647d0, 1.378567d0, -0.592829d0, &
    -0.55633071626860d0, -0.97867634954600d0, &
    -1664401122d0, 0.12001407d0, 0.3044376641080098d0, 0.423124d0, 0.489527d0, &
    1.37081300533676d0, 1.80046699121018d0, &
    1979701412d0, 0.76221168d0, 0.0041454513430398d0, 0.084859d0, 0.564595d0, &
    -0.34937397909139d0, -0.89058529244597d0, &
    -1547157943d0, 0.28199431d0, 0.1551279957201102d0, 1.075604d0, -2.591064d0, &
    -0.48296776600647d0, 0.14092340696126d0], [7, 4])
  real(8), parameter :: tolerances(7) = [0d0, 1d-7, 1d-15, 1d-5, 1d-5, 1d-13, 1d-13]
  type(curandStateXORWOW) :: state, kept(4)
  real(8) :: drawn(7, 4)
  integer :: i

  !$acc parallel loop private(state) copyout(drawn, kept)
  do i = 1, 4
    call curand_init(seeds(i), sequences(i), offsets(i), state)
    drawn(1, i) = curand(state)
    drawn(2, i) = curand_uniform(state)
    drawn(3, i) = curand_uniform_double(state)
    drawn(4, i) = curand_normal(state)
    kept(i) = state
  end do
  !$acc parallel loop copy(drawn, kept)
  do i = 1, 4
    call draw_the_rest(kept(i), drawn(5:, i))
  end do
  if (any(abs(drawn - expected) > spread(tolerances, 2, 4))) error stop 1

  call curand_init(7, 0, 0, state)
  if (curand(state) /= expected(1, 1)) error stop 2
  print '(a)', 'ok'
contains
  subroutine draw_the_rest(state, rest)
    !$acc routine seq
    type(curandStateXORWOW) :: state
    real(8) :: rest(3)
    rest(1) = curand_normal(state)
    rest(2) = curand_normal_double(state)
    rest(3) = curand_normal_double(state)
  end subroutine
end program
