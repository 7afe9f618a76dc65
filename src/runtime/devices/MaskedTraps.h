#ifndef GANGWAY_RUNTIME_DEVICES_MASKEDTRAPS_H
#define GANGWAY_RUNTIME_DEVICES_MASKEDTRAPS_H

#include <cfenv>
#include <xmmintrin.h>

namespace gangway::runtime {

/// Masks this thread's floating-point traps while it runs a kernel, or the
/// host's code around one. A GPU has
/// none, so kernels compute values that the source guards and then drop them.
class MaskedTraps {
public:
  MaskedTraps() : HadTraps((_mm_getcsr() & _MM_MASK_MASK) != _MM_MASK_MASK) {
    if (HadTraps)
      std::feholdexcept(&Saved);
  }
  ~MaskedTraps() {
    if (HadTraps)
      std::fesetenv(&Saved);
  }
  MaskedTraps(const MaskedTraps &) = delete;
  MaskedTraps &operator=(const MaskedTraps &) = delete;

private:
  bool HadTraps;
  std::fenv_t Saved;
};

} // namespace gangway::runtime

#endif
