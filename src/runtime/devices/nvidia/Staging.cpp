#include "runtime/devices/nvidia/Staging.h"

#include "runtime/Process.h"

#include <cstring>
#include <emmintrin.h>

namespace gangway::runtime {
namespace {

using cuda::Api;
using cuda::check;

long knob(const char *N, long D) { const char *T = getenv(N); return T ? atol(T) : D; }
#define BufferBytes ({ static const uint64_t V = knob("GW_BUF", 512) * KiB; V; })
#define MostThreads int(knob("GW_THREADS", 16))

void fill(void *To, const void *From, size_t Bytes) {
  static const long Mode = knob("GW_NT", 0);
  size_t Done = 0;
  auto *D = static_cast<char *>(To);
  auto *S = static_cast<const char *>(From);
  if (Mode != 0 && toAddress(To) % 16 == 0)
    for (; Done + 64 <= Bytes; Done += 64) {
      if (Mode & 2)
        _mm_prefetch(S + Done + 4096, _MM_HINT_T1);
      for (size_t At = Done; At < Done + 64; At += 16)
        if (Mode & 1)
          _mm_stream_si128((__m128i *)(D + At), _mm_loadu_si128((const __m128i *)(S + At)));
        else
          _mm_store_si128((__m128i *)(D + At), _mm_loadu_si128((const __m128i *)(S + At)));
    }
  std::memcpy(D + Done, S + Done, Bytes - Done);
  _mm_sfence();
}

uint64_t countPieces(Range Host) {
  return (Host.size() + BufferBytes - 1) / BufferBytes;
}

Range pieceOf(Range Host, uint64_t Index) {
  return Host.intersect(
      Range::at(Host.Begin + (Index * BufferBytes), BufferBytes));
}

} // namespace

Staging::Staging(cuda::Context Context)
    : Context(Context),
      Threads(std::min(CPU_COUNT(&allowedCpus()), MostThreads)) {}

bool Staging::isAvailable() {
  if (HasTried)
    return !Channels.empty();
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

void Staging::Channel::upload(Address OnDevice, Range Host) const {
  constexpr const char *Action = "copy to the GPU";
  for (uint64_t Index = 0; Index < countPieces(Host); ++Index) {
    const Range Piece = pieceOf(Host, Index);
    const unsigned Side = Index % 2;
    if (Index >= 2)
      check(Api.EventSynchronize(Done[Side]), Action);
    fill(Buffers[Side], toPointer(Piece.Begin), Piece.size());
    check(Api.CopyToDevice(OnDevice + (Index * BufferBytes), Buffers[Side],
                           Piece.size(), Stream),
          Action);
    check(Api.EventRecord(Done[Side], Stream), Action);
  }
  check(Api.StreamSynchronize(Stream), Action);
}

void Staging::Channel::download(Address OnDevice, Range Host) const {
  constexpr const char *Action = "copy from the GPU";
  const auto Fetch = [&](uint64_t Index) {
    if (Index >= countPieces(Host))
      return;
    check(Api.CopyToHost(Buffers[Index % 2], OnDevice + (Index * BufferBytes),
                         pieceOf(Host, Index).size(), Stream),
          Action);
    check(Api.EventRecord(Done[Index % 2], Stream), Action);
  };
  Fetch(0);
  for (uint64_t Index = 0; Index < countPieces(Host); ++Index) {
    Fetch(Index + 1);
    check(Api.EventSynchronize(Done[Index % 2]), Action);
    const Range Piece = pieceOf(Host, Index);
    fill(toPointer(Piece.Begin), Buffers[Index % 2], Piece.size());
  }
}

void Staging::copy(Direction Way, Address OnDevice, Range Host) {
  const uint64_t Share = roundUp((Host.size() / Threads.size()) + 1, 4 * KiB);
  Threads.run(Threads.size(), [&](unsigned Thread) {
    const uint64_t Offset = Thread * Share;
    const Range Part = Host.intersect(Range::at(Host.Begin + Offset, Share));
    if (Part.empty())
      return;
    check(Api.CtxSetCurrent(Context), "use the GPU");
    if (Way == Direction::Upload)
      Channels[Thread].upload(OnDevice + Offset, Part);
    else
      Channels[Thread].download(OnDevice + Offset, Part);
  });
}

} // namespace gangway::runtime
