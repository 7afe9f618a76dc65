#include "runtime/managed/Frames.h"

#include "runtime/Errors.h"

#include <cinttypes>
#include <sys/mman.h>

namespace gangway::runtime {

Address mapPages(uint64_t Bytes) {
  const void *Pages = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Pages == MAP_FAILED ? 0 : toAddress(Pages);
}

void failToFree(Address A) {
  fail(nullptr, format("the program frees 0x%" PRIx64 ", which it has not "
                       "allocated, or has already freed",
                       A));
}

void Frames::open() {
  Table = toPointer<std::atomic<bool>>(mapPages(AddressSpace / Bytes));
  if (!Table)
    fail(nullptr, "out of memory for the table of the heap");
}

void Frames::mark(Range Chunk, bool IsHeld) {
  for (Address A = Chunk.Begin; A < Chunk.End; A += Bytes)
    Table.load()[A / Bytes] = IsHeld;
}

} // namespace gangway::runtime
