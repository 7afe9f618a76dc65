! What a routine allocates ends with the kernel, so it cannot go into a variable
! that lasts longer.
program main
  implicit none
  type cell
    real, allocatable :: v(:)
  end type
  type(cell) :: cells(4)
  integer :: i
  !$acc parallel loop copy(cells)
  do i = 1, 4
    ! STOPS: data.f90:@NEXT: a kernel cannot reallocate 'cells'
    call fill(cells(i)%v)
  end do
contains
  subroutine fill(v)
    !$acc routine seq
    real, allocatable :: v(:)
    v = [1, 2, 3]
  end subroutine
end program
