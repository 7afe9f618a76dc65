! The OpenACC runtime library, for `use openacc`.
module openacc
  ! nvfortran's name for the type of a device address.
  use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr
  implicit none
  include 'openacc_lib.h'
end module

! Its name in PGI's compilers.
module accel_lib
  use openacc
end module
