! RUN: %gwfortran -acc -Minfo=accel %s -o %t 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not=fused
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=1 %t 2>&1 \
! RUN:   | FileCheck %s --check-prefix=LAUNCHES
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=1 GANGWAY_DISABLE=fusion %t 2>&1 \
! RUN:   | FileCheck %s --check-prefix=APART
! LAUNCHES-COUNT-2: launch
! LAUNCHES-NEXT: total 1200 1000
! APART-COUNT-3: launch
! APART-NEXT: total 1200 1000
program neighbours
  real(8), allocatable :: x(:, :), r(:, :)
  real(8) :: total
  allocate(x(20, 10), r(20, 10), source=2d0)
  !$acc data copy(x, r)
  call step(x, r, total)
  !$acc end data
  print '(a, 2(1x, i0))', 'total', int(total), int(sum(x)) + 40
contains
  subroutine step(x, r, total)
    real(8) :: x(:, :), r(:, :), total
    !$acc parallel loop collapse(2) present(x, r)
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        x(i, j) = x(i, j) + 1
      end do
    end do
    total = 0
    ! CHECK: Kernel fused with the kernel at line [[@LINE-7]]
    !$acc parallel loop collapse(2) reduction(+:total) present(x, r)
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        r(i, j) = r(i, j) * x(i, j)
        total = total + r(i, j)
      end do
    end do
    !$acc parallel loop collapse(2) present(x, r)
    do j = 2, size(x, 2)
      do i = 1, size(x, 1)
        x(i, j) = r(i, j - 1) - 1
      end do
    end do
  end subroutine
end program
