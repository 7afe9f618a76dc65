#include "runtime/devices/nvidia/Staging.h"

#include "runtime/Process.h"

#include <cstring>

namespace gangway::runtime {
namespace {

using cuda::Api;
using cuda::check;

constexpr uint64_t BufferBytes = 1 * MiB;
constexpr int MostThreads = 8;
/// Setting up takes milliseconds. One copy of the first size justifies that,
/// and so do smaller ones that add up to the second.
constexpr uint64_t LargeCopy = 8 * MiB;
constexpr uint64_t ManyCopies = 32 * MiB;

/// Two pieces for each thread, so that one is on the bus while it fills the
/// other.
uint64_t pieceBytesFor(uint64_t Bytes) {
  return std::clamp(roundUp(Bytes / MostThreads / 2, 4 * KiB), 64 * KiB,
                    BufferBytes);
}

} // namespace

/// Hands out the parts of a copy, so that a slow thread takes fewer.
class Staging::Pieces {
public:
  Pieces(Address OnDevice, Range Host)
      : OnDevice(OnDevice), Host(Host), Step(pieceBytesFor(Host.size())) {}

  /// Empty when none is left.
  Range take() {
    return Host.intersect(Range::at(Host.Begin + Taken.fetch_add(Step), Step));
  }
  [[nodiscard]] Address toDevice(Range Piece) const {
    return OnDevice + (Piece.Begin - Host.Begin);
  }

private:
  Address OnDevice;
  Range Host;
  uint64_t Step;
  std::atomic<uint64_t> Taken = 0;
};

Staging::Staging(cuda::Context Context)
    : Context(Context),
      Threads(std::min(CPU_COUNT(&allowedCpus()), MostThreads)) {}

bool Staging::accepts(uint64_t Bytes) {
  if (HasTried)
    return !Channels.empty();
  OfferedBytes += Bytes;
  if (Bytes < LargeCopy && OfferedBytes < ManyCopies)
    return false;
  HasTried = true;
  void *Memory = nullptr;
  if (Threads.size() < 2 ||
      Api.MemHostAlloc(&Memory, 2 * BufferBytes * Threads.size(), 0) !=
          cuda::Success)
    return false;
  Channels.resize(Threads.size());
  for (size_t Index = 0; Index < Channels.size(); ++Index)
    Channels[Index].open(toAddress(Memory) + (2 * Index * BufferBytes));
  return true;
}

void Staging::Channel::open(Address Memory) {
  check(Api.StreamCreate(&Stream, cuda::StreamBlocking), "create a stream");
  for (unsigned Side = 0; Side < 2; ++Side) {
    Buffers[Side] = toPointer(Memory + (Side * BufferBytes));
    check(Api.EventCreate(&Done[Side], cuda::EventDisableTiming),
          "create an event");
  }
}

void Staging::Channel::upload(Pieces &Left) const {
  constexpr const char *Action = "copy to the GPU";
  unsigned Side = 0;
  for (Range Piece = Left.take(); !Piece.empty(); Piece = Left.take()) {
    check(Api.EventSynchronize(Done[Side]), Action);
    std::memcpy(Buffers[Side], toPointer(Piece.Begin), Piece.size());
    check(Api.CopyToDevice(Left.toDevice(Piece), Buffers[Side], Piece.size(),
                           Stream),
          Action);
    check(Api.EventRecord(Done[Side], Stream), Action);
    Side ^= 1;
  }
  check(Api.EventSynchronize(Done[Side ^ 1]), Action);
}

void Staging::Channel::download(Pieces &Left) const {
  constexpr const char *Action = "copy from the GPU";
  const auto Fetch = [&](unsigned Side) {
    const Range Piece = Left.take();
    if (!Piece.empty()) {
      check(Api.CopyToHost(Buffers[Side], Left.toDevice(Piece), Piece.size(),
                           Stream),
            Action);
      check(Api.EventRecord(Done[Side], Stream), Action);
    }
    return Piece;
  };
  Range Piece = Fetch(0);
  for (unsigned Side = 0; !Piece.empty(); Side ^= 1) {
    const Range Next = Fetch(Side ^ 1);
    check(Api.EventSynchronize(Done[Side]), Action);
    std::memcpy(toPointer(Piece.Begin), Buffers[Side], Piece.size());
    Piece = Next;
  }
}

void Staging::copy(Direction Way, Address OnDevice, Range Host) {
  Pieces Left(OnDevice, Host);
  Threads.run(Threads.size(), [&](unsigned Thread) {
    check(Api.CtxSetCurrent(Context), "use the GPU");
    if (Way == Direction::Upload)
      Channels[Thread].upload(Left);
    else
      Channels[Thread].download(Left);
  });
}

} // namespace gangway::runtime
