/// A GPU's streams, and the ways to wait for them.
#include "runtime/devices/nvidia/Gpu.h"
#include "runtime/managed/ManagedHeap.h"

#include <chrono>
#include <cstring>
#include <span>

namespace gangway::runtime {

using cuda::Api;
using cuda::check;
using cuda::checkCleanUp;

std::unique_ptr<Queue> Gpu::createQueue(bool) {
  if (SpareQueues.empty())
    return makeStreamQueue();
  std::unique_ptr<Queue> Q = std::move(SpareQueues.back());
  SpareQueues.pop_back();
  return Q;
}

std::unique_ptr<Queue> Gpu::makeStreamQueue() {
  auto Q = std::make_unique<StreamQueue>(*this, Book, Timer);
  check(Api.StreamCreate(&Q->Stream, cuda::StreamBlocking), "create a stream");
  Q->Own = Q->Stream;
  check(Api.EventCreate(&Q->Marker, cuda::EventDisableTiming),
        "create an event");
  return Q;
}

void Gpu::complete(Queue &Q, uint64_t Count) {
  Q.markCompleted(Count);
  auto &Releases = streamOf(Q).Releases;
  for (; !Releases.empty() && Releases.front().first <= Count;
       Releases.pop_front()) {
    const Address Block = Releases.front().second;
    (Slots.holds(Block) ? Slots : Memory).give(Block);
  }
}

void Gpu::synchronize(Queue &Q, bool WholeContext, Lock *Held) {
  const uint64_t Count = Q.Submitted;
  if (wasReset()) {
    complete(Q, Count);
    return;
  }
  cuda::Stream Stream = streamOf(Q).flush();
  if (Held)
    Held->unlock();
  {
    const cuda::ScopedContext Current(Context);
    // The driver spins, unless the process has more contexts than cores.
    checkCleanUp(WholeContext ? cuda::awaitContext(Context)
                              : Api.StreamSynchronize(Stream),
                 "wait for the GPU");
  }
  if (Held)
    Held->lock();
  complete(Q, Count);
  Timer.report(streamOf(Q).Line.Laps);
}

void Gpu::wait(Queue &Q, Lock *Held) {
  if (Q.isBusy())
    synchronize(Q, streamOf(Q).mayBeDestroyed(), Held);
}

void Gpu::finish(Lock *Held) {
  // Other threads may add queues while this one blocks.
  for (size_t Index = 0; Index < queues().size(); ++Index) {
    StreamQueue &Q = streamOf(*queues()[Index]);
    if (Q.isBusy())
      synchronize(Q, /*WholeContext=*/true, Held);
    Q.Stream = Q.Own;
    Q.IsExposed = false;
  }
}

/// From a launch until the driver has waited for it, such a GPU has all managed
/// memory to itself, even what the kernel does not use. With the managed heap,
/// any host code may touch some. Without it, the program may have its own,
/// which it can expect to use after a synchronous construct.
void Gpu::giveBackManagedMemory(Queue &Q, bool IsKernel) {
  if (!IsConcurrent &&
      (hasManagedHeap() || (IsKernel && Q.Id == abi::AsyncSync)))
    wait(Q, nullptr);
}

cuda::Stream Gpu::submit(Queue &Q) {
  requireContext(nullptr);
  awaitSpareUser(&Q);
  ++Q.Submitted;
  return streamOf(Q).flush();
}

/// What a kernel writes to the host's memory arrives sooner than the driver's
/// word that it has ended. False if it did not come, as after a fault.
template <typename Test>
bool Gpu::watch(Queue &Q, uint64_t Position, Lock *Held, Test HasEnded) {
  // Beyond this, the gain is lost in the kernel's own time.
  constexpr std::chrono::microseconds Longest(2000);
  constexpr unsigned LooksBetweenClocks = 64;
  if (!streamOf(Q).Line.Laps.Pending.empty() || Q.IsExposed)
    return false;
  if (!HasEnded()) {
    if (Held)
      Held->unlock();
    const auto End = std::chrono::steady_clock::now() + Longest;
    for (unsigned Looks = 1; !HasEnded(); ++Looks)
      if (Looks % LooksBetweenClocks == 0 &&
          std::chrono::steady_clock::now() > End)
        break;
    if (Held)
      Held->lock();
    if (!HasEnded())
      return false;
  }
  complete(Q, Position - 1);
  Q.Seen = std::max(Q.Seen, Position);
  return true;
}

void Gpu::awaitKernels(Queue &Q, Lock *Held) {
  const uint64_t Position = Q.Submitted;
  streamOf(Q).flush();
  if (Q.Seen == Position && !Q.IsExposed)
    return;
  if (streamOf(Q).LastKernel == Position)
    WasNotAwaited[LastPlace] = false;
  if (streamOf(Q).LastSignal != Position || Position == 0 ||
      !watch(Q, Position, Held, [&] { return Reported->Finished >= Position; }))
    wait(Q, Held);
}

void Gpu::collect(Queue &Q, const PendingOutputs &Outputs, void *To,
                  Lock *Held) {
  const std::span Words(toPointer<volatile uint32_t>(Outputs.Buffer),
                        Outputs.Bytes / sizeof(uint32_t));
  const auto HaveArrived = [&] {
    return std::ranges::none_of(
        Words, [](volatile uint32_t &Word) { return Word == NotWritten; });
  };
  if (Q.Completed < Outputs.Position &&
      !(Outputs.EndKernel && watch(Q, Outputs.Position, Held, HaveArrived)))
    wait(Q, Held);
  std::memcpy(To, toPointer(Outputs.Buffer), Outputs.Bytes);
  // Other lanes may still be writing the same values.
  releaseBlock(Q, Outputs.Buffer);
}

bool Gpu::poll(Queue &Q) {
  if (Q.Seen == Q.Submitted && !Q.IsExposed)
    wait(Q, nullptr);
  if (!Q.isBusy() || wasReset())
    return true;
  if (streamOf(Q).mayBeDestroyed())
    return false;
  const cuda::Result Status = Api.StreamQuery(streamOf(Q).flush());
  if (Status == cuda::NotReady)
    return false;
  checkCleanUp(Status, "test a queue");
  complete(Q, Q.Submitted);
  return true;
}

bool Gpu::test(Queue &Q) {
  const Naming Named(Q);
  return poll(Q);
}

void Gpu::orderAfter(Queue &Q, Queue &Other) {
  if (&Q == &Other || !Other.isBusy())
    return;
  StreamQueue &First = streamOf(Other);
  if (First.mayBeDestroyed() || wasReset()) {
    wait(Other, nullptr);
    return;
  }
  // A wait takes the event as it is now, so it may be recorded again.
  checkCleanUp(Api.EventRecord(First.Marker, First.flush()), "order queues");
  checkCleanUp(Api.StreamWaitEvent(submit(Q), First.Marker, 0), "order queues");
}

void Gpu::mark(Queue &Q, unsigned Index) {
  if (!Marks[Index])
    check(Api.EventCreate(&Marks[Index], cuda::EventDisableTiming),
          "create an event");
  check(Api.EventRecord(Marks[Index], submit(Q)), "order queues");
}

void Gpu::orderAfterMark(Queue &Q, unsigned Index) {
  check(Api.StreamWaitEvent(submit(Q), Marks[Index], 0), "order queues");
}

void *Gpu::nativeHandle(Queue &Q) {
  Q.IsExposed = true;
  return streamOf(Q).flush();
}

bool Gpu::adoptHandle(Queue &Q, void *Stream) {
  if (Q.isBusy())
    synchronize(Q, streamOf(Q).Stream != streamOf(Q).Own, nullptr);
  streamOf(Q).Stream = static_cast<cuda::Stream>(Stream);
  Q.IsExposed = true;
  return true;
}

void Gpu::followLibraries(Queue &Q) {
  if (wasReset())
    return;
  const StreamQueue &Ours = streamOf(Q);
  checkCleanUp(Api.EventRecord(Ours.Marker, cuda::DefaultStream),
               "order queues");
  checkCleanUp(Api.StreamWaitEvent(submit(Q), Ours.Marker, 0), "order queues");
  giveBackManagedMemory(Q);
}

} // namespace gangway::runtime
