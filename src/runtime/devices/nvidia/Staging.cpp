#include "runtime/devices/nvidia/Staging.h"

#include "runtime/Process.h"
#include "runtime/devices/nvidia/Copies.h"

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

/// As much of a copy as goes through a buffer at once, where it has no gaps.
struct Piece {
  explicit operator bool() const { return Shape.Width != 0; }

  /// Between the program's memory and the buffer.
  void copyOnHost(Direction Way, void *Buffer) const {
    // To `copyRows`, the program's memory is the device.
    copyRows(Way == Direction::Upload ? Direction::Download : Direction::Upload,
             OnHost, toAddress(Buffer), Shape.onHost().againstPacked());
  }

  /// Between the buffer and the device.
  void queue(cuda::Stream Stream, Direction Way, void *Buffer) const {
    const Box Packed = Shape.Rows == 1 || Shape.RowPitch == Shape.Width
                           ? Box{.Width = Shape.volume()}
                           : Shape.againstPacked();
    if (Packed.Rows > 1 &&
        queueBox(Stream, Way, OnDevice, toAddress(Buffer), Packed))
      return;
    Packed.forEachRowPair([&](uint64_t DeviceOffset, uint64_t Offset) {
      check(queueBytes(Stream, Way, OnDevice + DeviceOffset,
                       Range::at(toAddress(Buffer) + Offset, Packed.Width)),
            actionOf(Way));
    });
  }

  Address OnDevice = 0;
  Address OnHost = 0;
  Box Shape;
};

} // namespace

/// Hands out the parts of a copy, so that a slow thread takes fewer.
class Staging::Pieces {
public:
  explicit Pieces(const Piece &Whole)
      : Whole(Whole), Step(pieceBytesFor(Whole.Shape.volume())) {
    if (Whole.Shape.Rows > 1)
      Step = std::max<uint64_t>(Step / Whole.Shape.Width, 1);
  }

  /// False when none is left.
  Piece take() {
    const uint64_t First = Taken.fetch_add(Step);
    const Box &All = Whole.Shape;
    const bool HasRows = All.Rows > 1;
    const uint64_t Units = HasRows ? All.Rows : All.Width;
    if (First >= Units)
      return {};
    Piece Next = Whole;
    (HasRows ? Next.Shape.Rows : Next.Shape.Width) =
        std::min(Step, Units - First);
    Next.OnDevice += First * (HasRows ? All.RowPitch : 1);
    Next.OnHost += First * (HasRows ? All.onHost().RowPitch : 1);
    return Next;
  }

private:
  Piece Whole;
  /// In rows if there are several, and otherwise in bytes.
  uint64_t Step;
  std::atomic<uint64_t> Taken = 0;
};

bool Staging::fits(const Box &Shape) {
  // For less, waking the threads costs more than it saves.
  constexpr uint64_t LeastBytes = 512 * KiB;
  return Shape.volume() >= LeastBytes && Shape.Planes == 1 &&
         (Shape.Rows == 1 || Shape.Width <= BufferBytes);
}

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
  constexpr Direction Way = Direction::Upload;
  unsigned Side = 0;
  while (const Piece Next = Left.take()) {
    check(Api.EventSynchronize(Done[Side]), actionOf(Way));
    Next.copyOnHost(Way, Buffers[Side]);
    Next.queue(Stream, Way, Buffers[Side]);
    check(Api.EventRecord(Done[Side], Stream), actionOf(Way));
    Side ^= 1;
  }
  check(Api.EventSynchronize(Done[Side ^ 1]), actionOf(Way));
}

void Staging::Channel::download(Pieces &Left) const {
  constexpr Direction Way = Direction::Download;
  const auto Fetch = [&](unsigned Side) {
    const Piece Next = Left.take();
    if (Next) {
      Next.queue(Stream, Way, Buffers[Side]);
      check(Api.EventRecord(Done[Side], Stream), actionOf(Way));
    }
    return Next;
  };
  Piece Current = Fetch(0);
  for (unsigned Side = 0; Current; Side ^= 1) {
    const Piece Next = Fetch(Side ^ 1);
    check(Api.EventSynchronize(Done[Side]), actionOf(Way));
    Current.copyOnHost(Way, Buffers[Side]);
    Current = Next;
  }
}

void Staging::copy(Direction Way, Address OnDevice, Address OnHost,
                   const Box &Shape) {
  Pieces Left({OnDevice, OnHost, Shape});
  Threads.run(Threads.size(), [&](unsigned Thread) {
    check(Api.CtxSetCurrent(Context), "use the GPU");
    if (Way == Direction::Upload)
      Channels[Thread].upload(Left);
    else
      Channels[Thread].download(Left);
  });
}

} // namespace gangway::runtime
