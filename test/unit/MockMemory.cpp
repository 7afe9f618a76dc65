/// The mock driver's memory and copies.
#include "MockMachine.h"

#include <cstring>
#include <sys/mman.h>

namespace gangway::test {
namespace {

bool isOnDevice(Address A, uint64_t Bytes) {
  return machine().OnDevice.at(A).contains(Range::at(A, Bytes));
}

Result copy(Stream S, bool IsUpload, Address Device, Address Host,
            uint64_t Bytes) {
  const Range Pin = machine().Pinned.at(Host);
  if (!isOnDevice(Device, Bytes) || (!Pin.empty() && Host + Bytes > Pin.End))
    return InvalidValue;
  if (IsUpload && Pin.empty()) {
    live(S).add([=, Data = std::string(toPointer<char>(Host), Bytes)] {
      Data.copy(toPointer<char>(Device), Bytes);
    });
    return Success;
  }
  live(S).add([=] {
    require(Pin.empty() || machine().Pinned.at(Host) == Pin,
            "memory was unlocked during a copy");
    std::memcpy(toPointer(IsUpload ? Device : Host),
                toPointer(IsUpload ? Host : Device), Bytes);
  });
  if (Pin.empty())
    S->drain();
  return Success;
}

Address rowOf(const Copy3D::Side &In, size_t Y, size_t Z) {
  return (In.MemoryType == HostMemory ? toAddress(In.Host) : In.Device) +
         (((Z * In.Height) + Y) * In.Pitch);
}

Address mapPages(uint64_t Bytes) {
  return toAddress(mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

} // namespace

void setManagedOpen(bool IsOpen) {
  if (setting("MOCK_CUDA_CONCURRENT", 1) == 0)
    for (const auto &[Start, Bytes] : machine().Managed)
      mprotect(toPointer(Start), Bytes,
               IsOpen ? PROT_READ | PROT_WRITE : PROT_NONE);
}

// NOLINTBEGIN(readability-identifier-naming)
Result cuMemGetInfo_v2(size_t *Free, size_t *Total) {
  return call(__func__, [&] {
    *Total = machine().Capacity;
    *Free = *Total - machine().Allocated;
  });
}

Result cuMemAlloc_v2(Address *A, size_t Bytes) {
  return call(__func__, [&] {
    Machine &M = machine();
    if (Bytes > M.Capacity - M.Allocated)
      return OutOfMemory;
    M.Allocated += Bytes;
    M.PeakAllocated = std::max(M.PeakAllocated, M.Allocated);
    *A = mapPages(Bytes);
    M.OnDevice[*A] = Bytes;
    M.Owners[*A] = Current;
    return Success;
  });
}

/// As on a card, the pages count as free until they move.
Result cuMemAllocManaged(Address *A, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    *A = mapPages(Bytes);
    machine().OnDevice[*A] = machine().Managed[*A] = Bytes;
  });
}

Result cuMemPrefetchAsync(Address A, size_t Bytes, int, Stream) {
  return call(__func__, [&] {
    machine().Prefetched += Bytes;
    return machine().Managed.at(A).contains(Range::at(A, Bytes)) ? Success
                                                                 : InvalidValue;
  });
}

Result cuMemFree_v2(Address A) {
  return call(__func__, [&] {
    const auto Node = machine().OnDevice.extract(A);
    if (!Node)
      return InvalidValue;
    if (machine().Managed.erase(A) == 0)
      machine().Allocated -= Node.mapped();
    munmap(toPointer(A), Node.mapped());
    return Success;
  });
}

Result cuMemHostAlloc(void **Memory, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    *Memory = toPointer(mapPages(Bytes));
    machine().Pinned[toAddress(*Memory)] = Bytes;
  });
}

Result cuMemFreeHost(void *Memory) {
  return call(__func__, [&] { machine().Pinned.erase(toAddress(Memory)); });
}

Result cuMemHostRegister_v2(void *Memory, size_t Bytes, unsigned) {
  return call(__func__, [&] {
    const Address Begin = toAddress(Memory);
    const Range Pages{Begin - (Begin % (4 * KiB)),
                      roundUp(Begin + Bytes, 4 * KiB)};
    for (const auto &[Start, Size] : machine().Pinned)
      if (Range::at(Start, Size).overlaps(Pages))
        return InvalidValue;
    machine().Pinned[Begin] = Bytes;
    machine().Registered += Bytes;
    return Success;
  });
}

Result cuMemHostUnregister(void *Memory) {
  return call(__func__, [&] {
    const auto Node = machine().Pinned.extract(toAddress(Memory));
    machine().Registered -= Node ? Node.mapped() : 0;
    return Node ? Success : InvalidValue;
  });
}

Result cuPointerGetAttributes(unsigned Count, int *Which, void **Answers,
                              Address A) {
  return call(__func__, [&] {
    const Range Pin = machine().Pinned.at(A);
    const unsigned OnHost = Pin.empty() ? 0 : HostMemory;
    for (unsigned N = 0; N < Count; ++N)
      if (Which[N] == PointerMemoryType)
        *static_cast<unsigned *>(Answers[N]) =
            isOnDevice(A, 1) ? DeviceMemory : OnHost;
      else if (setting("MOCK_CUDA_RANGES", 1) != 0)
        *static_cast<uint64_t *>(Answers[N]) =
            Which[N] == PointerRangeStart ? Pin.Begin : Pin.size();
  });
}

Result cuMemcpyHtoDAsync_v2(Address To, const void *From, size_t Bytes,
                            Stream S) {
  return call(__func__,
              [&] { return copy(S, true, To, toAddress(From), Bytes); });
}

Result cuMemcpyDtoHAsync_v2(void *To, Address From, size_t Bytes, Stream S) {
  return call(__func__,
              [&] { return copy(S, false, From, toAddress(To), Bytes); });
}

Result cuMemcpyDtoDAsync_v2(Address To, Address From, size_t Bytes, Stream S) {
  return call(__func__, [&] {
    const auto OwnerOf = [](Address A) {
      return machine().Owners[machine().OnDevice.at(A).Begin];
    };
    if (OwnerOf(To) != OwnerOf(From) && S->Owner->ReachesPeer)
      ++machine().Calls["direct copy"];
    live(S).add([=] { std::memcpy(toPointer(To), toPointer(From), Bytes); });
  });
}

Result cuMemcpy3DAsync_v2(const Copy3D *C, Stream S) {
  return call(__func__, [&] {
    if (C->From.MemoryType == C->To.MemoryType) {
      live(S).add([Box = *C] {
        for (size_t Z = 0; Z < Box.Depth; ++Z)
          for (size_t Y = 0; Y < Box.Height; ++Y)
            std::memcpy(toPointer(rowOf(Box.To, Y, Z)),
                        toPointer(rowOf(Box.From, Y, Z)), Box.Width);
      });
      return Success;
    }
    const bool IsUpload = C->From.MemoryType == HostMemory;
    const Copy3D::Side &Host = IsUpload ? C->From : C->To;
    const Copy3D::Side &Device = IsUpload ? C->To : C->From;
    Result Code = Host.Pitch < C->Width || Host.Height < C->Height
                      ? InvalidValue
                      : Success;
    for (size_t Z = 0; Z < C->Depth; ++Z)
      for (size_t Y = 0; Y < C->Height && Code == Success; ++Y)
        Code =
            copy(S, IsUpload, rowOf(Device, Y, Z), rowOf(Host, Y, Z), C->Width);
    return Code;
  });
}

Result cuMemsetD8Async(Address To, unsigned char Value, size_t Bytes,
                       Stream S) {
  return call(__func__, [&] {
    live(S).add([=] { std::memset(toPointer(To), Value, Bytes); });
  });
}
// NOLINTEND(readability-identifier-naming)

} // namespace gangway::test
