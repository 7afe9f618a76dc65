! A loop's private copy of an array with a descriptor has that array's bounds,
! wherever the array is declared.
module arrays
  implicit none
  integer, parameter :: gangs = 5
  type box
    integer, allocatable :: work(:)
  end type
  integer, allocatable :: in_module(:)
contains
  subroutine private_copies(assumed, argument, pointed)
    integer :: assumed(2:)
    integer, allocatable :: argument(:), local(:)
    integer, pointer :: pointed(:)
    type(box) :: holder
    integer :: sums(6, gangs), i, j
    allocate(local(2:5), holder%work(2:5))
    !$acc parallel loop gang private(local, assumed, argument, pointed, in_module, holder)
    do j = 1, gangs
      !$acc loop vector
      do i = 2, 5
        local(i) = i * j
        assumed(i) = i * j
        argument(i) = i * j
        pointed(i) = i * j
        in_module(i) = i * j
        holder%work(i) = i * j
      end do
      sums(1, j) = sum(local) + count(local > 2 * j) + lbound(local, 1)
      sums(2, j) = sum(assumed) + count(assumed > 2 * j) + lbound(assumed, 1)
      sums(3, j) = sum(argument) + count(argument > 2 * j) + lbound(argument, 1)
      sums(4, j) = sum(pointed) + count(pointed > 2 * j) + lbound(pointed, 1)
      sums(5, j) = sum(in_module) + count(in_module > 2 * j) + lbound(in_module, 1)
      sums(6, j) = sum(holder%work) + count(holder%work > 2 * j) + lbound(holder%work, 1)
    end do
    do j = 1, gangs
      if (any(sums(:, j) /= 14 * j + 5)) then
        print *, sums(:, j)
        error stop 'private'
      end if
    end do
  end subroutine

  subroutine reduced_copies(assumed, argument)
    integer :: assumed(2:)
    integer, allocatable :: argument(:), local(:)
    integer :: i, j
    allocate(local(2:5))
    local = 1
    assumed = 1
    argument = 1
    !$acc parallel loop reduction(+:local, assumed, argument)
    do j = 1, gangs
      do i = 2, 5
        local(i) = local(i) + i
        assumed(i) = assumed(i) + i
        argument(i) = argument(i) + i
      end do
    end do
    if (any(local /= [11, 16, 21, 26]) .or. any(assumed /= local) .or. any(argument /= local)) error stop 'reduction'
  end subroutine
end module

program private_arrays_keep_their_bounds
  use arrays
  implicit none
  integer :: plain(4)
  integer, allocatable :: argument(:)
  integer, pointer :: pointed(:)
  allocate(argument(2:5), pointed(2:5), in_module(2:5))
  call private_copies(plain, argument, pointed)
  call reduced_copies(plain, argument)
  print *, 'ok'
end program
