module columns
  implicit none
contains
  ! An automatic array, and a temporary for the overlapping assignment.
  subroutine reverse_and_add(n, x)
    !$acc routine seq
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n)
    real(8) :: steps(n)
    integer :: k
    do k = 1, n
      steps(k) = k
    end do
    x = x(n:1:-1)
    x = x + steps(n:1:-1)
  end subroutine

  real(8) function twice_the_sum(x)
    !$acc routine seq
    real(8), intent(in) :: x(:)
    real(8), allocatable :: work(:)
    integer :: k
    allocate (work(size(x)))
    do k = 1, size(x)
      work(k) = 2*x(k)
    end do
    twice_the_sum = sum(work)
  end function

  subroutine flip(width, depth, t)
    !$acc routine vector
    integer, intent(in) :: width, depth
    real(8), intent(inout) :: t(width, depth)
    real(8) :: old(width, depth), edge(width)
    integer :: i
    !$acc loop vector
    do i = 1, width
      old(i, :) = t(i, :)
      edge(i) = i
    end do
    !$acc loop vector
    do i = 1, width
      t(i, :) = old(width + 1 - i, :) + edge(width + 1 - i)
    end do
  end subroutine
end module
