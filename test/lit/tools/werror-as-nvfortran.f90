! Builds for nvfortran use -Werror on code that only Flang warns of.
! REQUIRES: fortran
! RUN: %gangway with nvfortran -acc -Werror -r8 -c %s -o %t.o 2>&1 | FileCheck %s
! RUN: not %gwfortran -acc -Werror -r8 -c %s -o %t.o
! CHECK: note: '-Werror' has no effect
! CHECK: warning:
subroutine s
  use iso_fortran_env, only: real64
  !dir$ optimize(-O0)
end
