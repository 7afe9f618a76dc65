! The routines of harness.h, and the type of private objects.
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
    integer function rounds() bind(c)
    end function
    integer function drawn(round, salt, low, high) bind(c)
      integer, value :: round, salt, low, high
    end function
    subroutine note(twin, number) bind(c)
      integer, value :: twin, number
    end subroutine
    subroutine digest(twin, first, bytes) bind(c)
      integer, value :: twin, bytes
      type(*), target :: first
    end subroutine
    subroutine end_round(twin) bind(c)
      integer, value :: twin
    end subroutine
    subroutine doom(twin, needs_own_memory) bind(c)
      integer, value :: twin, needs_own_memory
    end subroutine
    subroutine keep(twin, first, bytes) bind(c)
      integer, value :: twin, bytes
      type(*), target :: first
    end subroutine
    subroutine exchange(twin, to, from, bytes, means) bind(c)
      integer, value :: twin, bytes, means
      type(*), target :: to, from
    end subroutine
    subroutine conclude() bind(c)
    end subroutine
  end interface
end module
