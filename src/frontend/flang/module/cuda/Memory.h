/// The memory and the streams that CUDA Fortran's routines share.
#ifndef GANGWAY_FRONTEND_FLANG_MODULE_CUDA_MEMORY_H
#define GANGWAY_FRONTEND_FLANG_MODULE_CUDA_MEMORY_H

#include "abi/ManagedHeap.h"
#include "abi/MemoryKind.h"
#include "abi/Primitives.h"
#include "frontend/flang/module/Descriptor.h"
#include "openacc.h"

#include <string>

namespace gangway::fortran {

using abi::MemoryKind;

inline MemoryKind kindOf(const void *Address) {
  return static_cast<MemoryKind>(__gw_memory_kind(Address));
}

inline bool hasOwnMemory() {
  const acc_device_t Type = acc_get_device_type();
  return Type == acc_device_nvidia || Type == acc_device_emulated;
}

[[noreturn]] inline void stop(const std::string &Message) {
  __gw_fail(Message.c_str());
}

/// Allocates managed memory, or the host's if the device has none of its own.
/// `free` releases either. Returns null if there is no room.
void *allocateDeviceData(size_t Bytes);

/// Copies between any two kinds of memory, in the order of a queue.
void copyBytes(void *To, void *From, size_t Bytes, int Queue = acc_async_sync);

/// Gives `Count` adjacent elements the value that the host has at `Element`.
void fillElements(void *To, void *Element, size_t ElementBytes, size_t Count);

/// Returns the values of `cudaError_t`, and keeps one for `cudaGetLastError`.
enum Status : uint8_t { Success = 0, InvalidValue = 1, NoMemory = 2 };
int answer(int Result);

/// The queue for a stream's work. For a stream that `cudaStreamCreate` did not
/// make, this waits for the device, and gives the synchronous queue.
int queueOf(int64_t Stream);

} // namespace gangway::fortran

#endif
