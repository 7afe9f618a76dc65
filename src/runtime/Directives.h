/// The steps that directives and API routines are made of.
#ifndef GANGWAY_RUNTIME_DIRECTIVES_H
#define GANGWAY_RUNTIME_DIRECTIVES_H

#include "runtime/Context.h"
#include "runtime/devices/MaskedTraps.h"

#include <optional>

/// A region that compiled code has begun.
struct gangway::abi::Region : runtime::Region {
  bool IsEnabled = false;
  /// Masks floating-point traps, since the host's part of a compute construct
  /// also computes values that the source guards.
  std::optional<runtime::MaskedTraps> Masked;
};

namespace gangway::runtime {

/// The queues of a `wait` clause, as the program names them.
struct WaitList {
  std::span<const int64_t> Queues;
  bool All = false;
};

/// Puts `R`, whose site is set, on a device and one of its queues.
void beginRegion(Region &R, Context &C, int64_t Async, WaitList Waits = {});
void applyClauses(Region &R, std::span<abi::Item> Items);
void launchKernel(Region &R, const abi::Kernel &K, const abi::Launch &L,
                  void *Arguments, const abi::Effects *Known = nullptr);
/// If `IsEarly`, the host may put off its wait for the region's work, and the
/// caller must call `settle` later.
void endRegion(Region &R, bool IsEarly = false);

/// A region that ends with its scope. The API's routines use it.
class ScopedRegion : public Region {
public:
  ScopedRegion(const abi::Site &Site, Context &C,
               int64_t Async = abi::AsyncSync, WaitList Waits = {}) {
    Where = Site;
    beginRegion(*this, C, Async, Waits);
  }
  ScopedRegion(const ScopedRegion &) = delete;
  ScopedRegion &operator=(const ScopedRegion &) = delete;
  ~ScopedRegion() { endRegion(*this); }
};

/// Stands for the device's number when the program has given none.
constexpr int AnyNumber = INT32_MIN;
void initDevice(acc_device_t Named, int Number, const abi::Site &Where);
void shutDownDevice(acc_device_t Named, int Number, const abi::Site &Where);
void setDevice(acc_device_t Named, int Number, const abi::Site &Where);

/// Makes every device let go of a module whose library is being closed.
void forgetModule(const abi::Module &M);

} // namespace gangway::runtime

#endif
