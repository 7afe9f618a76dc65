#include "runtime/devices/Device.h"

#include "runtime/Errors.h"

#include <cstring>

namespace gangway::runtime {

void copyRows(Direction Way, Address OnDevice, Address OnHost,
              const Box &Shape) {
  Shape.forEachRowPair([&](uint64_t DeviceOffset, uint64_t HostOffset) {
    void *To = toPointer(OnDevice + DeviceOffset);
    void *From = toPointer(OnHost + HostOffset);
    if (Way == Direction::Download)
      std::swap(To, From);
    std::memcpy(To, From, Shape.Width);
  });
}

void Queue::markCompleted(uint64_t Count) {
  Completed = std::max(Completed, Count);
  Seen = std::max(Seen, Count);
  if (Completed == Submitted)
    HostWrites.clear();
}

void Queue::markHostWrite(Range Host) {
  constexpr size_t MostRanges = 16;
  if (HostWrites.size() < MostRanges) {
    HostWrites.push_back(Host);
    return;
  }
  Range &Nearest = *std::ranges::min_element(
      HostWrites, {}, [&](Range R) { return R.join(Host).size() - R.size(); });
  Nearest = Nearest.join(Host);
}

bool Queue::mayWriteHost(Range Host) const {
  return std::ranges::any_of(HostWrites,
                             [&](Range R) { return R.overlaps(Host); });
}

void DeviceMutex::lock() {
  Mutex.lock();
  Owner.activate();
}

void DeviceMutex::unlock() {
  Owner.deactivate();
  Mutex.unlock();
}

Lock Device::lock() {
  stopIfFailed();
  if (sharesMemory())
    return {};
  Lock Held(Mutex);
  while (Reserver != std::thread::id() &&
         Reserver != std::this_thread::get_id()) {
    Held.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    stopIfFailed();
    Held.lock();
  }
  return Held;
}

size_t Device::slotOf(int64_t Id) {
  if (Id < 0)
    return Id == abi::AsyncSync ? 0 : 1;
  return 2 + (Id % NumberedQueues);
}

Queue *Device::findQueue(int64_t Id) {
  return Slots[slotOf(sharesMemory() ? abi::AsyncSync : Id)].get();
}

Queue &Device::queue(int64_t Id) {
  if (Queue *Found = findQueue(Id))
    return *Found;
  std::unique_ptr<Queue> &Slot = Slots[slotOf(Id)];
  Slot = createQueue(Id == abi::AsyncSync);
  Slot->Id = Id;
  // While it was the only queue, nothing waited for the synchronous one's
  // uploads.
  if (Queue *Sync = findQueue(abi::AsyncSync); Sync && Sync->isBusy())
    orderAfter(*Slot, *Sync);
  Queues.push_back(Slot.get());
  return *Slot;
}

Queue &Device::sideQueue(Direction Way) {
  std::unique_ptr<Queue> &Side = Sides[static_cast<size_t>(Way)];
  if (!Side) {
    Side = createQueue(false);
    Side->Id = Way == Direction::Upload ? abi::SideUploads : abi::SideDownloads;
  }
  return *Side;
}

void Device::copyBoxWithin(Queue &Q, Direction Way, Address OnDevice,
                           Address Other, const Box &Shape) {
  Shape.forEachRowPair([&](uint64_t DeviceOffset, uint64_t OtherOffset) {
    if (Way == Direction::Upload)
      copyWithin(Q, OnDevice + DeviceOffset, Other + OtherOffset, Shape.Width);
    else
      copyWithin(Q, Other + OtherOffset, OnDevice + DeviceOffset, Shape.Width);
  });
}

void Device::waitAll(Lock *Held) {
  // Other threads may add queues while this one blocks.
  for (size_t I = 0, Count = Queues.size(); I < Count; ++I)
    wait(*Queues[I], Held);
}

void Device::orderAfterAll(Queue &Q) {
  for (Queue *Other : Queues)
    orderAfter(Q, *Other);
}

void Device::awaitAllIn(Queue &Q) {
  for (Queue *Other : Queues) {
    const Naming Named(*Other);
    Other->markAwaited();
    orderAfter(Q, *Other);
  }
}

bool Device::testAll() {
  return std::ranges::all_of(Queues, [&](Queue *Q) { return test(*Q); });
}

bool Device::isIdleBut(const Queue *Ignored) {
  return std::ranges::all_of(
      Queues, [&](Queue *Q) { return Q == Ignored || poll(*Q); });
}

bool Device::mayWriteHost(Range Host) const {
  return std::ranges::any_of(
      Queues, [&](const Queue *Q) { return Q->mayWriteHost(Host); });
}

} // namespace gangway::runtime
