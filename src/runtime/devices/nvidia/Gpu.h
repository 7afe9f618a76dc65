/// The `nvidia` device, for the files that implement it.
#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_GPU_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_GPU_H

#include "runtime/AddressIndex.h"
#include "runtime/devices/nvidia/LocalPool.h"
#include "runtime/devices/nvidia/MemoryPool.h"
#include "runtime/devices/nvidia/Programs.h"
#include "runtime/devices/nvidia/Transfers.h"
#include "runtime/sequences/LaunchLine.h"

#include <bitset>
#include <deque>
#include <optional>

namespace gangway::runtime {

/// An unlikely word, which stands where a kernel will write an output.
constexpr uint32_t NotWritten = 0xfff5a3c7;

struct StreamQueue final : Queue {
  StreamQueue(const Device &Dev, RuleBook &Book, Stopwatch &Timer)
      : Line(Dev, Stream, Book, Timer) {}

  /// The stream, with all of the queue's work in it.
  cuda::Stream flush() {
    Line.flush();
    return Stream;
  }

  /// Whether it uses a stream of the program's, which may be gone by now. The
  /// synchronous queue's must last, since nearly every directive uses it.
  bool mayBeDestroyed() const {
    return Stream != Own && Namings == 0 && Id != abi::AsyncSync;
  }

  cuda::Stream Stream = nullptr;
  /// What `Stream` is, unless the program has lent one.
  cuda::Stream Own = nullptr;
  /// Holds kernels only while the host cannot tell.
  LaunchLine Line;
  /// For other queues to wait on.
  cuda::Event Marker = nullptr;
  Range Scratch;
  /// Blocks to free, each after that count of operations.
  std::deque<std::pair<uint64_t, Address>> Releases;
  /// The count of operations with its last kernel, and with the last that
  /// signals its end.
  uint64_t LastKernel = 0;
  uint64_t LastSignal = 0;
};

inline StreamQueue &streamOf(Queue &Q) { return static_cast<StreamQueue &>(Q); }

/// What the synchronous queue's kernels write to the host's memory.
struct Progress {
  alignas(64) const abi::Site *volatile Started;
  alignas(64) volatile uint64_t Finished;
};

class Gpu final : public Device {
public:
  // NvidiaDevice.cpp
  Gpu(int Number, int Handle, cuda::Context Context);
  void forget(const abi::Module &M) override;
  void warmUp() override;
  void prepareForExit() override;
  void startTiming(Queue &Q, const abi::Work &W) override;
  void stopTiming(Queue &Q, const abi::Work &) override;
  void describeHandles(const Queue &Q, acc_api_info &To) const override;

  // NvidiaQueues.cpp
  void wait(Queue &Q, Lock *Held) override;
  void awaitKernels(Queue &Q, Lock *Held) override;
  void collect(Queue &Q, const PendingOutputs &Outputs, void *To,
               Lock *Held) override;
  void orderAfter(Queue &Q, Queue &Other) override;
  void mark(Queue &Q, unsigned Index) override;
  void orderAfterMark(Queue &Q, unsigned Index) override;
  bool poll(Queue &Q) override;
  bool test(Queue &Q) override;
  void *nativeHandle(Queue &Q) override;
  std::pair<void *, void *> nativeHandles() override {
    return {std::bit_cast<void *>(intptr_t{Handle}), Context};
  }
  bool adoptHandle(Queue &Q, void *Stream) override;
  void finish(Lock *Held) override;
  void followLibraries(Queue &Q) override;
  void awaitLibraries(Lock *Held) override {
    synchronize(queue(abi::AsyncSync), /*WholeContext=*/true, Held);
  }

  // NvidiaMemory.cpp
  Address allocate(uint64_t Bytes, uint64_t Offset) override;
  Address allocateHostVisible(uint64_t Bytes) override;
  void release(Queue &Q, Address Allocation) override;
  bool isDeviceAddress(Address A) override;
  bool isOwnMemory(Address A) override { return Memory.holds(A); }
  uint64_t freeMemory() override;
  void trim() override;
  void copy(Queue &Q, Direction Way, Address OnDevice, Address OnHost,
            const Box &Shape) override;
  void write(Queue &Q, Address To, const void *From, uint64_t Bytes) override;
  void copyWithin(Queue &Q, Address To, Address From, uint64_t Bytes) override;
  void copyBoxWithin(Queue &Q, Direction Way, Address OnDevice, Address Other,
                     const Box &Shape) override;
  void zero(Queue &Q, Address To, uint64_t Bytes) override;
  bool copyToPeer(Queue &Q, Device &Peer, Address To, Address From,
                  uint64_t Bytes) override;
  void pin(Range Host) override;
  void unpin(Range Host) override;
  void prefetch(Queue &Q, Range Managed) override;

  // NvidiaLaunches.cpp
  void launch(Queue &Q, const LaunchRequest &Request, Lock *Held) override;
  bool holdsLaunches(Queue &Q) override { return streamOf(Q).Line.holdsAny(); }
  void startHeldLaunches() override;
  void bringArraysHome() override { awaitSpareUser(nullptr); }
  GridLimits gridLimits() const override { return Limits; }

private:
  // NvidiaDevice.cpp
  void activate() override;
  void deactivate() override;
  /// Whether the program has destroyed the context, as `cudaDeviceReset` does.
  /// Its streams, events and memory must then not even be named to the driver.
  bool wasReset() const;
  void requireContext(const abi::Site *Where) const;
  void reportTimes();

  // NvidiaQueues.cpp
  std::unique_ptr<Queue> createQueue(bool IsSync) override;
  std::unique_ptr<Queue> makeStreamQueue();
  /// Counts an operation that is about to go to the stream.
  cuda::Stream submit(Queue &Q);
  void complete(Queue &Q, uint64_t Count);
  /// Waits for the queue's own stream, or else for the whole context.
  void synchronize(Queue &Q, bool WholeContext, Lock *Held);
  /// Follows each operation, for a GPU that is not `IsConcurrent`.
  void giveBackManagedMemory(Queue &Q, bool IsKernel = false);
  template <typename Test>
  bool watch(Queue &Q, uint64_t Position, Lock *Held, Test HasEnded);

  // NvidiaMemory.cpp
  static Address obtainDeviceMemory(uint64_t Bytes);
  static Address obtainMappedMemory(uint64_t Bytes);
  static void returnDeviceMemory(Address Chunk);
  static void returnMappedMemory(Address Chunk);
  void releaseBlock(Queue &Q, Address Block);
  Address obtain(uint64_t Bytes);
  uint64_t scratchAllowance(const Queue &Q) const;
  Address scratchFor(Queue &Q, uint64_t Bytes);

  // NvidiaLaunches.cpp
  /// Gives whether all of the program's globals are present.
  bool fillSlots(Queue &Q, Programs::Program &P,
                 const GlobalAddresses &Globals);
  /// Shrinks `Grid` to what the memory allows.
  Address lendScratch(Queue &Q, const abi::Launch &L, const abi::Site &Where,
                      Extent &Grid);
  PendingOutputs prepareOutputs(const LaunchRequest &Request);
  void askForProgress(Queue &Q, const LaunchRequest &Request,
                      const Extent &Grid, bool MaySignal, abi::Steering &To);
  void lendSpare(Queue &Q);
  void releaseSpare();
  /// Comes before any work goes to the queue, or with null to other code.
  void awaitSpareUser(const Queue *Q);

  int Handle;
  cuda::Context Context;
  unsigned long long ContextId = 0;
  /// While the lock is held, the driver is asked for that identity only once.
  bool IsLocked = false;
  mutable bool IsIntact = false;
  /// The context to restore when the lock is let go.
  std::optional<cuda::Context> Displaced;
  /// The GPUs that this one has asked for direct access to.
  std::vector<const Device *> Peers;
  /// Made ahead by `warmUp`.
  std::vector<std::unique_ptr<Queue>> SpareQueues;
  Stopwatch Timer;
  /// Whether the host may touch managed memory while a kernel runs. On Windows,
  /// WSL2 and some Jetsons it may not.
  bool IsConcurrent;
  uint64_t Capacity;
  GridLimits Limits;
  Programs Code;
  Specializer Specialized;
  RuleBook Book;
  /// Holds the rules' spare copies, for one queue at a time.
  Range Spare;
  Queue *SpareUser = nullptr;
  unsigned WaitsForSpare = 0;
  std::unique_ptr<Transfers> Bus;
  MemoryPool Memory{obtainDeviceMemory, returnDeviceMemory};
  MemoryPool Slots{obtainMappedMemory, returnMappedMemory};
  LocalPool Locals{*this};
  /// The bytes that were asked for, by block, and their sum.
  AddressIndex<uint64_t> Requests;
  uint64_t Mapped = 0;
  uint64_t PeakMapped = 0;
  std::array<cuda::Event, MostMarks> Marks{};

  Progress *Reported = nullptr;
  /// A signal costs time, so it is asked for only where the host waited the
  /// last time. A place in the program is a hash of its last two kernels.
  static constexpr size_t Places = 1021;
  std::bitset<Places> WasNotAwaited;
  size_t LastPlace = 0;
  const abi::Kernel *LastKernel = nullptr;
};

} // namespace gangway::runtime

#endif
