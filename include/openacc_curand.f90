! Random numbers for kernels and routines, each of which keeps its own state.
! src/frontend/flang/module/cuda/Xorwow.cpp has the routines, and the same type.
module openacc_curand
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int32_t, c_int64_t
  implicit none
  private :: c_double, c_float, c_int32_t, c_int64_t

  type, bind(c) :: curandStateXORWOW
    integer(c_int32_t), private :: words(5), counter, has_float, has_double
    real(c_float), private :: next_float
    real(c_double), private :: next_double
  end type

  interface
    subroutine curand_init(seed, sequence, offset, state) bind(c, name='__gw_curand_init')
      import
      integer(c_int64_t), value :: seed, sequence, offset
      !dir$ ignore_tkr(k) seed, sequence, offset
      type(curandStateXORWOW), intent(out) :: state
    end subroutine
    integer(c_int32_t) function curand(state) bind(c, name='__gw_curand')
      import
      type(curandStateXORWOW), intent(inout) :: state
    end function
    real(c_float) function curand_uniform(state) bind(c, name='__gw_curand_uniform')
      import
      type(curandStateXORWOW), intent(inout) :: state
    end function
    real(c_double) function curand_uniform_double(state) bind(c, name='__gw_curand_uniform_double')
      import
      type(curandStateXORWOW), intent(inout) :: state
    end function
    real(c_float) function curand_normal(state) bind(c, name='__gw_curand_normal')
      import
      type(curandStateXORWOW), intent(inout) :: state
    end function
    real(c_double) function curand_normal_double(state) bind(c, name='__gw_curand_normal_double')
      import
      type(curandStateXORWOW), intent(inout) :: state
    end function
  end interface
end module

! CUDA Fortran's name for the same routines.
module curand_device
  use openacc_curand
end module
