! Other planes of an array are apart, however its shape is given.
! REQUIRES: fortran
! RUN: %gwfortran -acc -O2 -Minfo=accel %s -o %t 2>&1 | FileCheck %s --implicit-check-not=prevents
! RUN: env ACC_DEVICE_TYPE=multicore NV_ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RAN --implicit-check-not=fallback
! CHECK-COUNT-16: Loop is parallelizable
! RAN: right
program planes
  implicit none
  integer, parameter :: n = 24
  type grid
    real(8) :: levels(n, n, 2)
    real(8), pointer :: u(:, :), v(:, :)
    integer :: old = 1, new = 2
  end type
  type(grid) :: g
  real(8) :: fixed(n, n, 2)
  real(8), allocatable :: triples(:, :, :)
  real(8), allocatable :: heap(:, :, :)
  integer :: i, j, m
  m = n + command_argument_count()
  fixed = 1
  allocate (heap, source=fixed)
  !$acc kernels
  do j = 1, m
    do i = 1, m
      if (j < m) fixed(i, j, 1) = fixed(i, j + 1, 2) + 1
    end do
  end do
  !$acc end kernels
  !$acc kernels
  do j = 2, m
    do i = 1, m
      heap(i, j, 1) = heap(i, j - 1, 2) + 1
    end do
  end do
  !$acc end kernels
  call assumed(heap, 1, 2)
  call explicit(fixed, m)
  g%levels = 1
  allocate (triples(3, n, n), source=1d0)
  allocate (g%u(n, n), g%v(n, n), source=1d0)
  call others(g, triples, size(triples, 1), m, m)
  if (g%u(2, 2) /= 2 .or. g%levels(2, 2, 1) /= 4 .or. triples(1, 2, 2) /= 2) stop
  if (heap(1, 2, 2) == 3 .and. fixed(1, 1, 2) == 4) print '(a)', 'right'
contains
  subroutine assumed(q, old, new)
    real(8) :: q(:, :, :)
    integer :: old, new, i, j
    !$acc kernels
    do j = 2, size(q, 2) - 1
      do i = 1, size(q, 1)
        q(i, j, new) = q(i, j - 1, old) + q(i, j + 1, old)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine others(g, t, parts, m, l)
    type(grid) :: g
    integer :: parts, m, l, i, j
    real(8) :: t(parts, m, l)
    !$acc kernels
    do j = 2, l - 1
      do i = 2, m - 1
        g%levels(i, j, g%new) = g%levels(i - 1, j, g%old) + g%levels(i, j + 1, g%old)
      end do
    end do
    do j = 2, l - 1
      do i = 2, m - 1
        g%u(i, j) = g%v(i - 1, j) + g%v(i, j + 1)
      end do
    end do
    !$acc end kernels
    call step(g%levels, m, l, g%new, g%old)
    !$acc kernels
    do j = 2, l - 1
      do i = 2, m - 1
        t(1, i, j) = t(2, i - 1, j) + t(3, i, j + 1)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine step(q, m, l, old, new)
    integer :: m, l, old, new, i, j
    real(8) :: q(m, l, 2)
    !$acc kernels
    do j = 2, l - 1
      do i = 2, m - 1
        q(i, j, new) = q(i + 1, j, old) + q(i, j + 1, old)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine explicit(q, m)
    integer :: m, i, j
    real(8) :: q(m, n, 2)
    !$acc kernels
    do j = 1, n
      do i = 1, m
        q(i, j, 2) = 2*q(i, j, 1)
      end do
    end do
    !$acc end kernels
  end subroutine
end program
