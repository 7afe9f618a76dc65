// The containers of generated C++ programs.
#include <algorithm>
#include <vector>

template <typename T> struct View {
  T *data;
  int extents[4];

  template <typename... Subscripts> T &operator()(Subscripts... at) const {
    long offset = 0;
    int axis = 0;
    ((offset = offset * extents[axis++] + at), ...);
    return data[offset];
  }
};

// A vector that stands in for an array until the end of a statement.
template <typename T> struct Borrowed {
  T *home;
  std::vector<T> copy;

  UNOPTIMISED Borrowed(T *array, int count) : home(array), copy(array, array + count) {}
  UNOPTIMISED ~Borrowed() { std::copy(copy.begin(), copy.end(), home); }
  std::vector<T> &get() { return copy; }
};
