! A kernel's key in a tuning file is a hash of its code, so that must not vary.
! RUN: %gwfortran -acc -c %s -o %t.1.o
! RUN: %gwfortran -acc -c %s -o %t.2.o
! RUN: %gwfortran -acc -c %s -o %t.3.o
! RUN: cmp %t.1.o %t.2.o && cmp %t.1.o %t.3.o
subroutine pick(a, k, n)
  real(8) :: a(n), two(2), three(3), four(4), five(5), six(6)
  integer :: k(n)
  !$acc parallel loop private(two, three, four, five, six)
  do i = 1, n
    x = a(i)
    two = [x, 2 * x]
    three = [two, 3d0 * x]
    four = [three, 4d0 * x]
    five = [four, 5d0 * x]
    six = [five, 6d0 * x]
    a(i) = six(k(i))
  end do
end
