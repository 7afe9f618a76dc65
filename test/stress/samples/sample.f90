module tools
contains
  integer function twice(value)
!$acc routine seq
    integer :: value
    twice = 2 * value
  end function
end module

program sample
  use tools
  integer :: field(100), total, i
  total = 0
!$acc data copyout(field(1:100)) ! COMMENT
!$acc parallel loop gang vector & ! COMMENT
!$acc& vector_length(64) default(present) &
!$acc device_type(nvidia) async(1)
  do i = 1, 100
    field(i) = twice(i)
  end do
!$acc wait
!$acc kernels loop reduction(max:total)
  do i = 1, 100
    total = max(total, field(i))
  end do
!$acc end data
  if (total == 200 .and. field(99) == 198) print *, 'ok'
end program
