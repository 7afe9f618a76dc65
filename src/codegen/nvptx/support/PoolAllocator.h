/// The kernel's side of `abi/LocalPool.h`.
#ifndef GANGWAY_CODEGEN_NVPTX_SUPPORT_POOLALLOCATOR_H
#define GANGWAY_CODEGEN_NVPTX_SUPPORT_POOLALLOCATOR_H

#include "abi/LocalPool.h"

namespace gangway {

/// Who asks for a local.
struct PoolClient {
  uint64_t Gang;
  /// The gang's lanes or workers that each need a copy, and which this is.
  uint64_t Teams;
  uint64_t Team;
};

/// `Machine` has `fence()` for the device, `fenceForHost()`, and `now()` and
/// `sleep()` in nanoseconds. A test runs this on the host's threads.
template <typename Machine> class PoolAllocator {
public:
  explicit PoolAllocator(abi::PoolLedger &Ledger) : Ledger(Ledger) {}

  /// Waits while other gangs hold the memory. Gives null if this gang's locals
  /// would not fit even alone.
  void *take(uint64_t Bytes, const PoolClient &Who) {
    if (Bytes > MostBytes)
      return nullptr;
    const SizeClass Size = classOf(Bytes);
    volatile abi::PoolShelf &Common = shelf(abi::CommonPart, Size);
    uint64_t Start = (Who.Gang * Who.Teams) + Who.Team;
    for (uint32_t Pause = ShortestPause;; Start += Scatter) {
      // A crowd that waits must leave the memory system to those who work.
      const bool IsComplete = Common.IsComplete != 0;
      abi::PoolSlab *First = Common.First;
      if (void *Local = search(First, Size, Start, IsComplete ? 4 : 32, false))
        return Local;
      if (!IsComplete && grow(abi::CommonPart, Size, First, Who.Teams))
        continue;
      if (IsComplete && enterReserve(Who.Gang))
        return takeFromReserve(Size, Who.Team);
      Machine::sleep(Pause);
      if (Pause < (IsComplete ? LongestPause : LongestPause / 16))
        Pause *= 2;
    }
  }

  void give(void *Local) {
    const Header Own = static_cast<Header *>(Local)[-1];
    // The next user's stores must come after this one's.
    Machine::fence();
    *Own.Taken = 0;
    if (Own.InReserve != 0)
      leaveReserve();
  }

private:
  /// Stands just before a local.
  struct Header {
    volatile uint32_t *Taken;
    uint64_t InReserve;
  };
  struct SizeClass {
    unsigned Index;
    uint64_t Stride;
  };

  static constexpr uint64_t MostBytes = uint64_t{1} << 44;
  /// A cache line, so that a warp's accesses stay aligned.
  static constexpr uint64_t HeaderBytes = 128;
  static constexpr uint64_t Second = 1'000'000'000;
  static constexpr uint32_t ShortestPause = 1 << 10;
  static constexpr uint32_t LongestPause = 1 << 19;
  /// A prime that takes a search far from where it failed.
  static constexpr uint64_t Scatter = 1000003;

  /// Sizes are powers of two up to 64 MiB, and then go up in eighths.
  static SizeClass classOf(uint64_t Bytes) {
    constexpr unsigned CoarseBits = 26;
    const uint64_t Last = Bytes <= HeaderBytes ? HeaderBytes - 1 : Bytes - 1;
    const unsigned Bits = 64 - __builtin_clzll(Last);
    if (Bits <= CoarseBits)
      return {Bits, (uint64_t{1} << Bits) + HeaderBytes};
    const uint64_t Eighths = (Last >> (Bits - 4)) + 1;
    return {CoarseBits + (8 * (Bits - CoarseBits - 1)) + unsigned(Eighths - 8),
            (Eighths << (Bits - 4)) + HeaderBytes};
  }

  static uint64_t least(uint64_t X, uint64_t Y) { return X < Y ? X : Y; }
  static uint64_t most(uint64_t X, uint64_t Y) { return X < Y ? Y : X; }

  volatile abi::PoolShelf &shelf(abi::PoolPart Part, SizeClass Size) {
    return Ledger.Shelves[Part][Size.Index];
  }

  /// Tries up to `Tries` slots of each slab. Neighbouring lanes try
  /// neighbouring slots, so that their accesses to the flags coalesce.
  static void *search(volatile abi::PoolSlab *Slab, SizeClass Size,
                      uint64_t Start, uint64_t Tries, bool InReserve) {
    for (; Slab; Slab = Slab->Next) {
      const uint64_t Slots = Slab->Slots;
      for (uint64_t Try = 0; Try < least(Tries, Slots); ++Try) {
        const uint64_t Slot = (Start + (Try * Scatter)) % Slots;
        volatile uint32_t *Taken =
            reinterpret_cast<volatile uint32_t *>(Slab + 1) + Slot;
        if (*Taken != 0 || __atomic_exchange_n(Taken, 1, __ATOMIC_RELAXED) != 0)
          continue;
        Machine::fence();
        auto *Local = reinterpret_cast<Header *>(
            Slab->Memory + (Slot * Size.Stride) + HeaderBytes);
        Local[-1] = {Taken, InReserve};
        return Local;
      }
    }
    return nullptr;
  }

  bool enterReserve(uint64_t Gang) {
    for (uint64_t Old = Ledger.ReserveUser;
         uint32_t(Old) == 0 || Old >> 32 == Gang;)
      if (__atomic_compare_exchange_n(&Ledger.ReserveUser, &Old,
                                      (Gang << 32) + uint32_t(Old) + 1, false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        Machine::fence();
        return true;
      }
    return false;
  }

  void leaveReserve() {
    Machine::fence();
    __atomic_fetch_add(&Ledger.ReserveUser, UINT64_MAX, __ATOMIC_RELAXED);
  }

  /// If not all of the gang's teams fit, they take turns too. But one that
  /// holds a slot may be waiting for this one, so a long standstill is a
  /// failure.
  void *takeFromReserve(SizeClass Size, uint64_t Start) {
    volatile abi::PoolShelf &Reserve = shelf(abi::ReservePart, Size);
    uint64_t Users = 0;
    uint64_t Since = 0;
    while (true) {
      const bool IsComplete = Reserve.IsComplete != 0;
      Machine::fence();
      abi::PoolSlab *First = Reserve.First;
      if (void *Local = search(First, Size, Start, UINT64_MAX, true))
        return Local;
      if (!IsComplete && grow(abi::ReservePart, Size, First, 0))
        continue;
      if (const uint64_t Latest = Ledger.ReserveUser; Latest != Users) {
        Users = Latest;
        Since = Machine::now();
      }
      if (IsComplete && (!First || Machine::now() - Since > 30 * Second))
        break;
      Machine::sleep(16 * ShortestPause);
    }
    leaveReserve();
    return nullptr;
  }

  /// Adds a slab or completes the shelf, unless it has changed since `Seen` was
  /// its first. False if another lane is at such work.
  bool grow(abi::PoolPart Part, SizeClass Size, abi::PoolSlab *Seen,
            uint64_t Teams) {
    volatile abi::PoolShelf &Shelf = shelf(Part, Size);
    if (Shelf.First != Seen)
      return true;
    if (Ledger.IsGrowing != 0 ||
        __atomic_exchange_n(&Ledger.IsGrowing, 1, __ATOMIC_RELAXED) != 0)
      return false;
    Machine::fence();
    if (Shelf.First == Seen && Shelf.IsComplete == 0 &&
        !addSlab(Part, Size, Teams))
      Shelf.IsComplete = 1;
    Machine::fence();
    Ledger.IsGrowing = 0;
    return true;
  }

  /// The first slab is for all teams that run at once, with room to spare that
  /// keeps searches short. Each later one doubles the shelf.
  bool addSlab(abi::PoolPart Part, SizeClass Size, uint64_t Teams) {
    constexpr uint64_t MostForAGuess = uint64_t{1} << 30;
    constexpr uint64_t HeadWords = sizeof(abi::PoolSlab) / sizeof(uint64_t);
    constexpr uint64_t AllWords = sizeof Ledger.SlabWords / sizeof(uint64_t);
    volatile abi::PoolExchange &Host = *Ledger.Host;
    volatile abi::PoolShelf &Shelf = shelf(Part, Size);
    volatile abi::PoolLedger::Stock &Stock = Ledger.Stocks[Part];
    volatile uint64_t *Words = Ledger.SlabWords + Ledger.SlabWordsUsed;
    noteDirty();

    const uint64_t WordLimit =
        Part == abi::CommonPart ? AllWords - (AllWords / 8) : AllWords;
    if (Ledger.SlabWordsUsed + HeadWords >= WordLimit)
      return false;
    const uint64_t Guess =
        least(Teams * Host.ResidentGangs * 3 / 2, MostForAGuess / Size.Stride);
    uint64_t Slots = least(most(most(Guess, Shelf.Slots), 1),
                           WordLimit - Ledger.SlabWordsUsed - HeadWords);
    if (!fillStock(Part, Size.Stride, Slots * Size.Stride))
      return false;
    // Locals of other sizes will need some too.
    if (const uint64_t Room = (Stock.End - Stock.Begin) / Size.Stride;
        Slots > Room)
      Slots = most(Room / 2, 1);

    auto *Slab = reinterpret_cast<volatile abi::PoolSlab *>(Words);
    Slab->Next = Shelf.First;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    Slab->Memory = reinterpret_cast<char *>(Stock.Begin);
    Slab->Slots = Slots;
    Stock.Begin = Stock.Begin + (Slots * Size.Stride);
    Stock.Used = Stock.Used + (Slots * Size.Stride);
    Host.Supplies[Part].Used = Stock.Used;
    Ledger.SlabWordsUsed = Ledger.SlabWordsUsed + HeadWords + ((Slots + 1) / 2);
    noteDirty();
    Shelf.Slots = Shelf.Slots + Slots;
    Machine::fence();
    Shelf.First = const_cast<abi::PoolSlab *>(Slab);
    return true;
  }

  void noteDirty() {
    static_cast<volatile abi::PoolExchange *>(Ledger.Host)->DirtyBytes =
        __builtin_offsetof(abi::PoolLedger, SlabWords) +
        (Ledger.SlabWordsUsed * sizeof(uint64_t));
  }

  /// Whether the part's stock then has at least `Least` bytes.
  bool fillStock(abi::PoolPart Part, uint64_t Least, uint64_t Wanted) {
    volatile abi::PoolSupply &Supply = Ledger.Host->Supplies[Part];
    volatile abi::PoolLedger::Stock &Stock = Ledger.Stocks[Part];
    const auto TakeOffer = [&] {
      Stock.Begin = Supply.Begin;
      Stock.End = Supply.End;
    };
    if (Stock.IsOpen == 0)
      TakeOffer();
    Stock.IsOpen = 1;
    if (Stock.End - Stock.Begin >= Least)
      return true;
    if (!ask(Supply, Least, Wanted) || Supply.Begin == Supply.End)
      return false;
    TakeOffer();
    return true;
  }

  /// False if no answer comes, as when a debugger makes launches block.
  bool ask(volatile abi::PoolSupply &Supply, uint64_t Least, uint64_t Wanted) {
    if (Ledger.HostIsDeaf != 0)
      return false;
    Supply.Least = Least;
    Machine::fenceForHost();
    Supply.Wanted = Wanted;
    Machine::fenceForHost();
    for (const uint64_t Asked = Machine::now(); Supply.Wanted != 0;
         Machine::sleep(ShortestPause))
      if (Machine::now() - Asked > (Supply.Least != 0 ? 3 : 120) * Second) {
        Ledger.HostIsDeaf = 1;
        return false;
      }
    Machine::fenceForHost();
    return true;
  }

  volatile abi::PoolLedger &Ledger;
};

} // namespace gangway

#endif
