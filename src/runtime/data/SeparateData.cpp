/// The life of a mapping, and access to the bytes that kernels see.
#include "runtime/data/SeparateData.h"

#include "runtime/Errors.h"
#include "runtime/Modules.h"
#include "runtime/Process.h"
#include "runtime/data/Section.h"
#include "runtime/events/Events.h"
#include "runtime/managed/ManagedHeap.h"
#include "runtime/managed/PinnedHeap.h"

#include <cinttypes>
#include <cstring>
#include <sys/auxv.h>
#include <utility>

namespace gangway::runtime {
namespace {

constexpr uint64_t MostHostVisible = 256;
/// Up to this size, `declare create` starts from the host's value, so that
/// initialised tables work.
constexpr int64_t MostInitialised = 1 * MiB;

abi::Item itemOf(const abi::Global &G) {
  abi::Item I{};
  I.Name = G.Name;
  I.Base = G.Host;
  I.ElementBytes = G.Bytes;
  return I;
}

} // namespace

void SeparateData::signal(acc_event_t What, const Region &R,
                          const Mapping &M) const {
  signalData(What, Dev, R, M.Name, M.Host.Begin, M.OnDevice, M.Host.size());
}

Address SeparateData::allocateOrFail(const Region &R, const abi::Item &I,
                                     Range Host) {
  const Address OnDevice = allocate(Host, baseOf(I));
  if (!OnDevice)
    fail(&R.Where,
         format("out of device memory: %s needs %" PRIu64 " bytes, and %" PRIu64
                " are free",
                quote(I).c_str(), Host.size(), Dev.freeMemory()) +
             Table.describeAround({Host.Begin, Host.Begin}),
         acc_error_out_of_memory);
  return OnDevice;
}

Mapping &SeparateData::create(Region &R, const abi::Item &I, Range Host,
                              const std::shared_ptr<SharedBlock> &In) {
  Address OnDevice = 0;
  Mapping::Storage Kind = Mapping::Storage::InBlock;
  const bool IsRow = !In && NextRow.Block && NextRow.Host == Host;
  if (IsRow) {
    OnDevice = NextRow.OnDevice;
  } else if (In) {
    OnDevice = In->OnDevice + (Host.Begin - In->Host.Begin);
  } else if ((I.Flags & abi::Result) && R.isCompute() && R.IsSync &&
             Host.size() <= MostHostVisible) {
    // An async region could not copy it back in the order of its queue.
    OnDevice = Dev.allocateHostVisible(Host.size());
    Kind = Mapping::Storage::HostVisible;
  }
  uint64_t SpareBytes = 0;
  if (!OnDevice) {
    if ((I.Flags & abi::MayMeanNext) && !I.IndirectDims)
      SpareBytes = Host.join(elementOf(I)).End - Host.End;
    OnDevice = allocateOrFail(R, I, {Host.Begin, Host.End + SpareBytes});
    Kind = Mapping::Storage::Allocated;
  }
  Mapping &M = Table.insert(Host, OnDevice);
  M.Name = I.Name;
  M.Where = R.Where;
  M.MadeIn = R.Batch;
  M.MadeAt = M.PointersSeenAt = Copies.now();
  M.Kind = Kind;
  M.Block = IsRow ? NextRow.Block : In;
  M.IsAlwaysPinned = isPinnedForGood(Host);
  M.SpareBytes = SpareBytes;
  if (!M.Block)
    signal(acc_ev_alloc, R, M);
  signal(acc_ev_create, R, M);
  if (I.Flags & abi::Zero)
    Bytes.zero(R, M);
  return M;
}

void SeparateData::releaseStorage(Region &R, Mapping &M) {
  if (M.Kind == Mapping::Storage::Users)
    return;
  if (!M.Block) {
    signal(acc_ev_free, R, M);
    Joined.sendIfInside(Range::at(M.OnDevice, M.Host.size()));
    Dev.release(*R.Work, M.OnDevice);
  } else if (M.Block.use_count() == 1) {
    Joined.send();
    // Other queues may still work on the pieces that went earlier.
    Dev.orderAfterAll(*R.Work);
    Dev.release(*R.Work, M.Block->OnDevice);
  }
  M.Block = nullptr;
}

void SeparateData::destroy(Region &R, Mapping &M) {
  Swaps.beforeDelete(M, R.Work);
  orderAfterUsers(R, M);
  if (M.IsPinned) {
    Joined.send();
    Dev.unpin(M.Host);
  }
  signal(acc_ev_delete, R, M);
  releaseStorage(R, M);
  Table.erase(M);
}

void SeparateData::startBatch(Region &R) {
  if (R.Serial != 0)
    return;
  R.Serial = R.Batch = ++Serials;
  Managed.begin();
}

void SeparateData::transfer(Region &R, Mapping &M, Direction Way, Range Host,
                            const char *Name, const Boxes &Parts) {
  if (M.Guess && Way == Direction::Upload)
    M.Guess->Defined = M.Guess->Defined.join(Host);
  if (Parts.empty() && !Host.empty()) {
    movePointers(R, M, Way, Host);
    Bytes.transfer(R, M, Way, Host, Name);
  }
  for (const auto &[Start, Shape] : Parts) {
    const bool IsInside = M.Host.contains(Range::at(Start, Shape.span()));
    if (!IsInside || !M.Attachments.empty())
      Shape.forEachRow([&](uint64_t Offset) {
        transfer(R, M, Way,
                 Range::at(Start + Offset, Shape.Width).intersect(M.Host),
                 Name);
      });
    else
      Bytes.transfer(R, M, Way, Start, Shape, Name);
  }
}

void SeparateData::noteUse(const Region &R, Mapping &M) {
  // It holds nothing until the queue that made it gets there.
  if (M.Maker && M.Maker != R.Work && R.IsSync)
    Dev.orderAfter(*R.Work, *std::exchange(M.Maker, nullptr));
  if (R.IsSync)
    return;
  if (M.MadeIn == R.Batch && R.Where.Kind == abi::Construct::Data)
    M.Maker = R.Work;
  M.HasManyUsers |= M.User && M.User != R.Work;
  M.User = R.Work;
}

/// Memory must not be reused while another queue still works on it.
void SeparateData::orderAfterUsers(Region &R, Mapping &M) {
  if (M.HasManyUsers)
    Dev.orderAfterAll(*R.Work);
  else if (M.User)
    Dev.orderAfter(*R.Work, *M.User);
  M.HasManyUsers = false;
  M.User = nullptr;
}

bool SeparateData::isDeviceAddress(Address A) {
  // This spares a call to the driver for each of the program's own globals.
  static const Range Program = loadedObjectAt(getauxval(AT_PHDR));
  return !Program.contains(A) && !isOnThisStack(A) &&
         (Table.findOnDevice(A) || Dev.isDeviceAddress(A));
}

bool SeparateData::isInPlace(Address A) const {
  return isManaged(A) && !Table.findHolding(A);
}

/// Splits host or device addresses by where their bytes are. `Visit` gets the
/// mapping or null, the piece, its offset, and whether it is a device address.
template <typename Visitor>
void SeparateData::forEachPiece(Region &R, Range Addresses, bool IsWrite,
                                Visitor Visit) {
  if (isInPlace(Addresses.Begin)) {
    Visit(nullptr, Addresses, 0,
          !Managed.prepareHostAccess(R, Addresses.Begin, IsWrite));
    return;
  }
  Mapping *M = Table.findOverlap(Addresses);
  if (!M && isDeviceAddress(Addresses.Begin)) {
    M = Table.findOnDevice(Addresses.Begin);
    const Range Host =
        M ? Range::at(M->toHost(Addresses.Begin), Addresses.size()) : Range();
    if (M && M->Host.contains(Host))
      Visit(M, Host, 0, false);
    else
      Visit(nullptr, Addresses, 0, true);
    return;
  }
  for (Range Left = Addresses; !Left.empty(); M = Table.findOverlap(Left)) {
    const bool IsMapped = M && M->Host.contains(Left.Begin);
    Range Piece = Left;
    if (M)
      Piece.End = std::min(Left.End, IsMapped ? M->Host.End : M->Host.Begin);
    if (!IsMapped && Dev.mayWriteHost(Piece))
      Dev.wait(*R.Work, nullptr);
    Visit(IsMapped ? M : nullptr, Piece, Piece.Begin - Addresses.Begin, false);
    Left.Begin = Piece.End;
  }
}

void SeparateData::read(Region &R, void *To, Address From, uint64_t Size) {
  startBatch(R);
  forEachPiece(R, Range::at(From, Size), /*IsWrite=*/false,
               [&](Mapping *M, Range Piece, uint64_t Offset, bool IsDevice) {
                 void *Part = static_cast<char *>(To) + Offset;
                 if (M)
                   Bytes.read(R, *M, Piece, Part);
                 else if (IsDevice)
                   Bytes.readDevice(R, Piece, Part);
                 else
                   std::memmove(Part, toPointer(Piece.Begin), Piece.size());
               });
}

void SeparateData::write(Region &R, Address To, const void *From,
                         uint64_t Size) {
  forEachPiece(R, Range::at(To, Size), /*IsWrite=*/true,
               [&](Mapping *M, Range Piece, uint64_t Offset, bool IsDevice) {
                 const void *Part = static_cast<const char *>(From) + Offset;
                 if (M) {
                   noteUse(R, *M);
                   if (M->Guess)
                     M->Guess->Defined = M->Guess->Defined.join(Piece);
                   Bytes.write(R, *M, Piece, Part);
                   // It may lie there by chance, with nothing to copy it back.
                   if (M->IsGuessed)
                     std::memmove(toPointer(Piece.Begin), Part, Piece.size());
                 } else if (IsDevice) {
                   Dev.write(*R.Work, Piece.Begin, Part, Piece.size());
                 } else {
                   std::memmove(toPointer(Piece.Begin), Part, Piece.size());
                 }
               });
}

void SeparateData::launch(Region &R, const LaunchRequest &Request, Lock *Held) {
  Uploads.sendIfNotOf(R);
  const uint32_t Flags = Request.Kernel.Flags;
  const bool WritesPointers = (Flags & abi::WritesPointers) != 0;
  if ((Flags & abi::WritesUnknown) && !Request.has(abi::Contained)) {
    Copies.noteKernelWrite(nullptr, WritesPointers);
    Managed.noteUnknownWrites();
  }
  for (const Address OnDevice : R.Written)
    if (Mapping *M = Table.findOnDevice(OnDevice))
      Copies.noteKernelWrite(M, WritesPointers);
  if (Flags & abi::KeepsAddresses)
    for (const Region::Hold &H : R.Holds)
      if (H.MayBeKept)
        escape(*H.Target);
  startBatch(R);
  R.Batch = ++Serials;
  R.TouchesHost |= !Request.has(abi::Contained);
  R.UsesDeviceAddress |= Request.has(abi::UsesDevicePointers);
  R.IsSliced = !Swaps.replaces(Request) && Slices.launch(Request, Held);
  Uploads.send(&R);
}

Address SeparateData::deviceAddress(Range Host) {
  if (isInPlace(Host.Begin)) {
    Managed.lend(Host.Begin);
    return Host.Begin;
  }
  Mapping *M = Table.findContaining(Host);
  if (!M)
    return 0;
  escape(*M);
  return M->toDevice(Host.Begin);
}

void SeparateData::noteDeviceWrite(Address OnDevice) {
  if (Mapping *M = Table.findOnDevice(OnDevice))
    escape(*M);
}

Address SeparateData::hostAddress(Address OnDevice) {
  if (isManaged(OnDevice))
    return OnDevice;
  const Mapping *M = Table.findOnDevice(OnDevice);
  return M ? M->toHost(OnDevice) : 0;
}

Range SeparateData::extentOnDevice(Address Inside) {
  Uploads.send(nullptr);
  if (const Mapping *M = Table.findOnDevice(Inside))
    return Range::at(M->OnDevice, M->Host.size());
  const ManagedBlock *Block = findManaged(Inside);
  return Block ? Block->Bytes : Range();
}

bool SeparateData::isPresent(Range Host) {
  return isInPlace(Host.Begin) || Table.findContaining(Host) != nullptr;
}

void SeparateData::mapUsersMemory(Region &R, Range Host, Address OnDevice) {
  if (Table.findOverlap(Host))
    fail(&R.Where,
         format("the %" PRIu64 " bytes at 0x%" PRIx64
                " are already present on the device",
                Host.size(), Host.Begin) +
             Table.describeAround(Host),
         acc_error_present);
  Mapping &M = Table.insert(Host, OnDevice);
  M.Where = R.Where;
  M.Kind = Mapping::Storage::Users;
  M.Dynamic = 1;
  Table.noteBase(M, Host.Begin);
  signal(acc_ev_create, R, M);
}

void SeparateData::unmapUsersMemory(Region &R, Address Host) {
  Mapping *M = Table.findHolding(Host);
  if (!M || M->Kind != Mapping::Storage::Users || M->Host.Begin != Host)
    fail(&R.Where,
         format("0x%" PRIx64 " was not mapped by acc_map_data", Host) +
             Table.describeAround(Range::at(Host, 1)),
         acc_error_invalid_argument);
  if (M->Structured != 0)
    fail(&R.Where,
         format("a data construct still uses the data at 0x%" PRIx64, Host),
         acc_error_invalid_argument);
  destroy(R, *M);
}

void SeparateData::declare(Region &R, const abi::Global &G) {
  const abi::Item I = itemOf(G);
  const Range Host = enclose(I);
  if (!G.Declared || Host.empty())
    return;
  Mapping *M = findWhole(R, I, Host);
  if (!M) {
    M = &create(R, I, Host);
    Table.noteBase(*M, Host.Begin);
    if (G.What <= abi::Action::CopyIn || G.Bytes <= MostInitialised)
      Bytes.transfer(R, *M, Direction::Upload, Host, G.Name);
    else
      Bytes.zero(R, *M);
  }
  ++M->Structured;
  M->IsDeclared = true;
}

void SeparateData::declareGlobals() {
  if (DeclaredVersion == modulesVersion())
    return;
  DeclaredVersion = modulesVersion();
  Region R;
  R.Where = routineSite("declare");
  R.Work = &Dev.queue(abi::AsyncSync);
  for (const abi::Module *M : allModules())
    if (Declared.insert(M).second)
      for (const abi::Global &G : globalsOf(*M))
        declare(R, G);
  Dev.wait(*R.Work, nullptr);
}

void SeparateData::forget(Region &R, const abi::Module &Gone) {
  if (Declared.erase(&Gone) != 0)
    for (const abi::Global &G : globalsOf(Gone)) {
      Mapping *M = G.Declared ? Table.findOverlap(enclose(itemOf(G))) : nullptr;
      if (M && --M->Structured == 0)
        destroy(R, *M);
    }
  // Mappings may outlive the library that holds their names.
  const Range Library = loadedObjectAt(toAddress(&Gone));
  for (Mapping *M : Table.all())
    if (Library.contains(toAddress(M->Name)) ||
        Library.contains(toAddress(M->Where.File))) {
      M->Name = nullptr;
      M->Where = routineSite("a closed library");
    }
}

void SeparateData::clear(Region &R) {
  for (Mapping *M : Table.all()) {
    M->Dynamic = 0;
    if (!M->isReferenced())
      destroy(R, *M);
  }
}

DataEnvironment &createSeparateData(Device &Dev) {
  return *new SeparateData(Dev);
}

} // namespace gangway::runtime
