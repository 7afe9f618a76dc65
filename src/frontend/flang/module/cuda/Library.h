/// Calls of NVIDIA's libraries, for the stubs that `generate.py` writes.
///
/// A library is loaded at its first call, so a program links and runs without
/// it until then.
#ifndef GANGWAY_FRONTEND_FLANG_MODULE_CUDA_LIBRARY_H
#define GANGWAY_FRONTEND_FLANG_MODULE_CUDA_LIBRARY_H

#include "frontend/flang/module/cuda/Memory.h"

#include <string_view>

namespace gangway::fortran {

class Routine {
public:
  /// Stops the program if there is no GPU, no library or no such symbol.
  /// `Name` is the one that Fortran has for it.
  Routine(const char *Library, const char *Symbol, const char *Name);

  template <typename Result = int, typename... Types>
  Result call(Types... Arguments) const {
    return reinterpret_cast<Result (*)(Types...)>(Address)(Arguments...);
  }

  /// Stops the program if the data is the host's.
  void *onDevice(void *Data, const char *Argument) const;
  /// Returns the position in `Choices` of an option's letter, such as the `T`
  /// of BLAS.
  int choice(const char *Letter, std::string_view Choices) const;
  /// Stops the program on an error. It is for routines that have no way to
  /// return their status.
  void check(int Status) const;

  const char *const Name;

private:
  void *Address;
};

/// Converts an integer of any kind to `int`. It must fit.
int narrow(Descriptor *Number, const char *Name, const char *Argument);

/// Returns 1 if a library must read the scalar on the device, and 0 if on the
/// host. A managed scalar counts as the host's, once the device has finished.
int pointerMode(const void *Scalar);

/// The handle of the routines in `cublas` that take none.
void *defaultBlasHandle();

/// Whether a call by a plain name of BLAS is for the host's library. Stops the
/// program if it is, and that is not linked.
bool isForHostBlas(std::initializer_list<const void *> Arrays, bool IsLinked,
                   const char *Name);

} // namespace gangway::fortran

#endif
