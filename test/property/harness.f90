! The routines of harness.c, and the type of private objects.
module harness
  implicit none
  type pair
    integer :: v(0:1) = [3, 5]
  end type
  interface
    integer function begin(name) bind(c)
      character :: name(*)
    end function
    subroutine fill(kind, array, count, seed, limit, cumulative) bind(c)
      integer, value :: kind, count, seed, limit, cumulative
      type(*) :: array(*)
    end subroutine
    subroutine same(name, kind, got, want, count) bind(c)
      character :: name(*)
      integer, value :: kind, count
      type(*) :: got(*), want(*)
    end subroutine
    subroutine conclude() bind(c)
    end subroutine
  end interface
end module
