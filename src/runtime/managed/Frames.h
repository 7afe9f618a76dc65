#ifndef GANGWAY_RUNTIME_MANAGED_FRAMES_H
#define GANGWAY_RUNTIME_MANAGED_FRAMES_H

#include "runtime/Address.h"

#include <atomic>

namespace gangway::runtime {

/// Fresh pages, or 0. Only those that are written take memory.
Address mapPages(uint64_t Bytes);

/// The program frees an address of a heap at which no block starts.
[[noreturn]] void failToFree(Address A);

/// Tells which addresses are a heap's, whose chunks are whole frames. Every
/// `free` in the process asks that, so it takes no lock.
class Frames {
public:
  static constexpr uint64_t Bytes = 2 * MiB;
  static constexpr uint64_t AddressSpace = uint64_t{1} << 47;

  void open();
  bool isOpen() const { return Table != nullptr; }
  void mark(Range Chunk, bool IsHeld);
  bool holds(Address A) const {
    const std::atomic<bool> *Flags = Table.load(std::memory_order_acquire);
    return Flags && A < AddressSpace &&
           Flags[A / Bytes].load(std::memory_order_acquire);
  }

private:
  std::atomic<std::atomic<bool> *> Table = nullptr;
};

} // namespace gangway::runtime

#endif
