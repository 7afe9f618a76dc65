! RUN: %gwfortran -acc -cpp -Minfo=accel %s -o %t 2>&1 | FileCheck %s --check-prefix=INFO
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 %t 2>&1 | FileCheck %s
! A fused reduction reads the source back.
! RUN: %gwfortran -acc -cpp -DARRAYS %s -o %t.arrays
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 %t.arrays 2>&1 | FileCheck %s
! A tool sees every kernel.
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=9 NV_ACC_TIME=1 %t 2>&1 | FileCheck %s --check-prefix=OFF
! RUN: env ACC_DEVICE_TYPE=emulated NV_ACC_NOTIFY=1 GANGWAY_DISABLE=swap-copies %t 2>&1 | FileCheck %s --check-prefix=OFF

! INFO: Copy from next to u becomes a swap while next is overwritten between copies
! CHECK-COUNT-5: launch
! CHECK-NEXT: swap emulated arrays
! CHECK-NEXT: wait emulated result
! CHECK-NEXT: launch
! CHECK-NEXT: swap emulated arrays
! OFF-NOT: {{^swap|^wait}}
program relax
  implicit none
  real(8), allocatable :: u(:, :), next(:, :)
  integer :: step
  allocate(u(20, 20), next(20, 20), source=1d0)
  !$acc data copy(u) create(next)
  do step = 1, 4
    call sweep(20, u, next)
  end do
  !$acc end data
contains
  subroutine sweep(n, u, next)
    integer, value :: n
    real(8) :: u(n, n), next(n, n), change
    integer :: i, j
    change = 0
    !$acc kernels
#ifdef ARRAYS
    next(2:n - 1, 2:n - 1) = (u(1:n - 2, 2:n - 1) + u(2:n - 1, 3:n)) / 2
    change = maxval(abs(next(2:n - 1, 2:n - 1) - u(2:n - 1, 2:n - 1)))
#else
    do j = 2, n - 1
      do i = 2, n - 1
        next(i, j) = (u(i - 1, j) + u(i, j + 1)) / 2
        change = max(change, abs(next(i, j) - u(i, j)))
      end do
    end do
#endif
    u(2:n - 1, 2:n - 1) = next(2:n - 1, 2:n - 1)
    !$acc end kernels
    if (change > 1) stop 1
  end subroutine
end program
