#include "runtime/devices/nvidia/ManagedChunks.h"

#include "runtime/devices/nvidia/Cuda.h"

#include <atomic>

namespace gangway::runtime {
namespace {

/// Left for kernels' stacks and code, and for scratch memory.
constexpr uint64_t ReservedShare = 32;

constinit std::atomic<uint64_t> MappedBytes;
constinit cuda::Context ManagingContext = nullptr;
constinit uint64_t ManagedBytes = 0;
/// What the card had for managed memory and mapped data together. The driver
/// counts managed pages as free until they move to the card.
constinit uint64_t Room = 0;

} // namespace

Address obtainManagedChunk(int Number, uint64_t Bytes) {
  int Gpu = 0;
  const cuda::Result Found = cuda::Api.DeviceGet(&Gpu, Number);
  if (Found == cuda::Deinitialized)
    return 0;
  cuda::check(Found, "find the GPU");
  cuda::check(cuda::Api.PrimaryCtxRetain(&ManagingContext, Gpu),
              "open the GPU");
  const cuda::ScopedContext Current(ManagingContext);
  // Such a GPU keeps even new managed memory from the host while a kernel runs.
  if (cuda::attribute(Gpu, cuda::Attribute::ConcurrentManagedAccess) == 0)
    cuda::check(cuda::awaitContext(ManagingContext), "wait for the GPU");

  size_t Free = 0;
  size_t Total = 0;
  cuda::check(cuda::Api.MemGetInfo(&Free, &Total), "query the GPU");
  const uint64_t Usable =
      Free - std::min<uint64_t>(Free, Total / ReservedShare);
  if (ManagedBytes == 0)
    Room = Usable + MappedBytes;
  if (Bytes > Usable || ManagedBytes + MappedBytes + Bytes > Room)
    return 0;

  Address Chunk = 0;
  const cuda::Result Code =
      cuda::Api.MemAllocManaged(&Chunk, Bytes, cuda::AttachGlobal);
  if (Code == cuda::OutOfMemory)
    return 0;
  cuda::check(Code, "allocate managed memory");
  ManagedBytes += Bytes;
  return Chunk;
}

void returnManagedChunk(Range Chunk) {
  const cuda::ScopedContext Current(ManagingContext);
  cuda::checkCleanUp(cuda::Api.MemFree(Chunk.Begin), "free managed memory");
  ManagedBytes -= Chunk.size();
}

void noteMappedBytes(uint64_t Bytes) { MappedBytes = Bytes; }

} // namespace gangway::runtime
