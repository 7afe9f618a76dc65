#ifndef GANGWAY_RUNTIME_DATA_MOVER_H
#define GANGWAY_RUNTIME_DATA_MOVER_H

#include "runtime/overlap/CopySwaps.h"
#include "runtime/overlap/SlicedKernels.h"

namespace gangway::runtime {

/// Moves the bytes of mappings, in the order of a region's queue.
///
/// Launches read small structs to find their bounds and pointers. So a small
/// mapping has a shadow on the host, which answers until a kernel may have
/// written the mapping.
class Mover {
public:
  Mover(Device &Dev, CopySwaps &Swaps, SlicedKernels &Slices)
      : Dev(Dev), Swaps(Swaps), Slices(Slices) {}

  /// Leaves attached pointers as they are, on both sides.
  void transfer(Region &R, Mapping &M, Direction Way, Address Start,
                const Box &Shape, const char *Name);
  void transfer(Region &R, Mapping &M, Direction Way, Range Host,
                const char *Name) {
    transfer(R, M, Way, Host.Begin, {.Width = Host.size()}, Name);
  }
  void zero(Region &R, Mapping &M);

  /// These access the device's copy, and have done with the buffer on return.
  void read(Region &R, Mapping &M, Range Host, void *To);
  void write(Region &R, Mapping &M, Range Host, const void *From);
  void readDevice(Region &R, Range OnDevice, void *To);

  /// Pins the mapping's host memory if the program was built to.
  void pinIfAsked(Mapping &M);

  /// Records that the region's next kernel may write `Host`.
  static void noteWriter(const Region &R, Mapping &M, Range Host);

  static void dropShadow(Mapping &M) { M.ShadowEpoch = 0; }
  void dropAllShadows() { ++Epoch; }

private:
  static bool canShadow(const Mapping &M);
  bool hasShadow(const Mapping &M) const {
    return M.ShadowEpoch == Epoch && !M.HasEscaped;
  }
  void pinIfRepeated(Mapping &M, uint64_t Bytes);
  void orderAfterWriters(Region &R, const Mapping &M, Range Host);
  void finishUpload(Region &R, const Mapping &M);
  void upload(Region &R, Mapping &M, Range Host);
  void download(Region &R, Mapping &M, Range Host);
  void *hostVisible(Region &R, const Mapping &M, Address Host);

  Device &Dev;
  CopySwaps &Swaps;
  SlicedKernels &Slices;
  uint64_t Epoch = 1;
};

} // namespace gangway::runtime

#endif
