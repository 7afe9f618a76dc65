module library
  implicit none
contains
  subroutine bump(count, by)
    !$acc routine seq
    integer :: count, by
    !$acc atomic
    count = count + by
  end subroutine

  subroutine add(i, j, total)
    !$acc routine seq
    integer :: i, j, total
    total = i + j
  end subroutine
end module
