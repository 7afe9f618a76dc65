#ifndef GANGWAY_RUNTIME_DATA_MOVER_H
#define GANGWAY_RUNTIME_DATA_MOVER_H

#include "runtime/data/JoinedCopies.h"
#include "runtime/data/Shadows.h"
#include "runtime/overlap/CopySwaps.h"
#include "runtime/overlap/SlicedKernels.h"

namespace gangway::runtime {

/// Moves the bytes of mappings, in the order of a region's queue.
class Mover {
public:
  Mover(Device &Dev, CopySwaps &Swaps, HeldUploads &Uploads,
        SlicedKernels &Slices, JoinedCopies &Joined, Shadows &Copies)
      : Dev(Dev), Swaps(Swaps), Uploads(Uploads), Slices(Slices),
        Joined(Joined), Copies(Copies) {}

  /// Leaves attached pointers as they are, on both sides.
  void transfer(Region &R, Mapping &M, Direction Way, Address Start,
                const Box &Shape, const char *Name);
  void transfer(Region &R, Mapping &M, Direction Way, Range Host,
                const char *Name) {
    transfer(R, M, Way, Host.Begin, {.Width = Host.size()}, Name);
  }
  void zero(Region &R, Mapping &M);

  /// These access the device's copy, and have done with the buffer on return.
  void read(Region &R, Mapping &M, Range Host, void *To,
            bool IsPointer = false);
  Address readPointer(Region &R, Mapping &M, Address Holder);
  void write(Region &R, Mapping &M, Range Host, const void *From,
             bool IsPointer = false);
  void readDevice(Region &R, Range OnDevice, void *To);

  /// Pins the mapping's host memory if the program was built to.
  void pinIfAsked(Mapping &M);

  /// Records that the region's next kernel may write `Host`.
  static void noteWriter(const Region &R, Mapping &M, Range Host);

  static bool canShadow(const Mapping &M);

private:
  void orderAfterWriters(Region &R, const Mapping &M, Range Host);
  /// Sends the copies of those bytes that have been put off.
  void catchUp(const Region &R, Range OnDevice);
  /// False if the copy is not put off, joined with others or sliced.
  bool handOver(Region &R, Mapping &M, const Cargo &Load);
  void noteUpload(Region &R, Mapping &M, Range Host, bool IsFinal);
  void upload(Region &R, Mapping &M, Range Host);
  void download(Region &R, Mapping &M, Range Host);
  void downloadChanges(Region &R, Mapping &M, Range Host);
  void *hostVisible(Region &R, const Mapping &M, Address Host);

  Device &Dev;
  CopySwaps &Swaps;
  HeldUploads &Uploads;
  SlicedKernels &Slices;
  JoinedCopies &Joined;
  Shadows &Copies;
};

} // namespace gangway::runtime

#endif
