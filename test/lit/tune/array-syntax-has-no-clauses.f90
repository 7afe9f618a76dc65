! An array assignment can take no directive, so its rows offer no clauses.
! REQUIRES: fortran
! RUN: rm -rf %t && mkdir %t && cd %t && %gwfortran -acc %s -o program
! RUN: %gangway tune --top 99 ./program 2> /dev/null | FileCheck %s
program clear
  integer :: a(40, 20), b(40, 20), i, j
  !$acc kernels copyout(a, b)
  ! CHECK: f90:[[@LINE+2]] in
  ! CHECK: lanes, each {{.*}} none; only the file can give it
  a = 1
  ! CHECK: f90:[[@LINE+3]] in
  ! CHECK: lanes, each {{.*}} tile({{.*}}) gang worker({{.*}}) vector(
  do j = 1, 20
    do i = 1, 40
      b(i, j) = i + a(j, 1)
    end do
  end do
  !$acc end kernels
  if (sum(b) /= 17200) error stop
end program
