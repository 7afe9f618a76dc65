#include "checker/Staleness.h"

#include "checker/Blocks.h"

#include <cstring>

namespace gangway::checker {
namespace {

/// The item to write where the variable is called `Name`. The mapping's section
/// is in the names of the mapping's own scope.
std::string itemFor(const Block &B, const std::string &Name) {
  if (B.IsImplicit || B.Item.empty())
    return Name;
  if (Name.substr(0, Name.find_first_of(".%-")) == B.Name || Name == B.Name)
    return B.Item;
  return B.Item.ends_with(']') ? Name + "[0:LENGTH]" : Name;
}

/// `Side` is "self" or "device". A routine of the API maps data with no name.
std::string updateOf(const char *Side, const std::string &Item) {
  return Item == NoName ? format("a call of 'acc_update_%s'", Side)
                        : format("'acc update %s(%s)'", Side, Item.c_str());
}

void reportOnHost(const Block &B, const Cell &C, const Reader &Who) {
  const std::string Name = nameFor(B, B.Name.empty() ? Who.Name : "");
  if (!isNewCause(Mistake::StaleOnHost, C.Cause, Name))
    return;
  const std::string Item = itemFor(B, Name);
  Finding F{true, "stale-data", Who.At, "the host reads '" + Name + "', "};
  switch (C.OnHost) {
  case HostState::Stale:
    F.Text += "which the device has changed";
    F.Notes = {
        {C.Cause, "the device writes it here"},
        {Who.At, "add " +
                     updateOf("self", itemFor(B, *Who.Name ? Who.Name : Name)) +
                     " before this line"}};
    break;
  case HostState::Lost:
    F.Text += "which the device changed and never copied back";
    F.Notes = {{C.Cause, "the device writes it here"},
               {B.MappedAt, "the data that this maps needs 'copy(" + Item +
                                ")' or 'copyout(" + Item + ")', or " +
                                updateOf("self", Item) +
                                " before it is removed"}};
    break;
  case HostState::Garbage:
    F.Rule = "unset-data";
    F.Text += "which was copied from the device, where nothing had set it";
    F.Notes = {{C.Cause, "it is copied to the host here"},
               {B.MappedAt, "use 'copy(" + Item +
                                ")' here, or copy out only what is written"}};
    break;
  default:
    // Programs clear an array on purpose before they fetch a result into it.
    F.IsError = !C.IsComputed;
    F.Text += "which an older value from the device has overwritten";
    F.Notes = {{C.Cause, "it is copied to the host here"},
               {C.Cause, "add " + updateOf("device", Item) +
                             " where the host changes it"}};
  }
  report(F);
}

void reportOnDevice(const Block &B, const Cell &C, const Reader &Who) {
  const std::string Name = nameFor(B, Who.Name);
  const bool IsUnset = C.OnDevice == DeviceState::Unset;
  if (!isNewCause(IsUnset ? Mistake::Unset : Mistake::StaleOnDevice,
                  IsUnset ? B.MappedAt : C.Cause, nameFor(B)))
    return;
  const std::string Item =
      *Who.Item && Name != B.Name ? Who.Item : itemFor(B, Name);
  Finding F{true, IsUnset ? "unset-data" : "stale-data", Who.At,
            "the device reads '" + Name + "', "};
  if (IsUnset && (C.Cause == 0 || C.OnHost != HostState::Current)) {
    const std::string Mapped = itemFor(B, nameFor(B));
    F.Text += "which was never copied to it or set there";
    F.Notes = {{B.MappedAt, "use 'copyin(" + Mapped + ")' or 'copy(" + Mapped +
                                ")' here, or add " +
                                updateOf("device", Mapped)}};
  } else if (IsUnset || C.OnDevice == DeviceState::Stale) {
    // A copy at the mapping would come before the host's write.
    F.Text += IsUnset ? "which was never copied to it or set there"
                      : "which the host has changed";
    F.Notes = {{C.Cause, "the host writes it here"},
               {Who.Directive,
                "add " + updateOf("device", Item) + " before this line"}};
  } else {
    F.Text += "whose newer value never reached the host, and has been "
              "replaced by the host's";
    F.Notes = {{C.Cause, "the device computed the newer value here"},
               {C.Cause, "copy it back afterwards, with 'copy(" + Item +
                             ")', 'copyout(" + Item + ")' or " +
                             updateOf("self", Item)}};
  }
  report(F);
}

bool isAsRemembered(const Block &B, Range Offsets) {
  return B.Remembered.empty() ||
         std::memcmp(&B.Remembered[Offsets.Begin],
                     toPointer(B.OnHost + Offsets.Begin), Offsets.size()) == 0;
}

bool isWrongOnHost(const Block &B, const Cell &C, Range Offsets) {
  switch (C.OnHost) {
  case HostState::Current:
    return false;
  case HostState::Stale:
    return B.differs(Offsets);
  case HostState::Garbage:
    return isPoison(B.OnHost + Offsets.Begin, Offsets.size());
  default:
    return isAsRemembered(B, Offsets);
  }
}

/// The host may work on what it has fetched while a queue computes the next
/// values, since it cannot expect those before it has waited.
bool isWrongToRead(const Block &B, const Cell &C, Range Offsets) {
  const bool IsSnapshot = C.OnHost == HostState::Stale && C.IsFetched &&
                          Queues::get().findUnordered({}, B.ChangedBy);
  return !IsSnapshot && isWrongOnHost(B, C, Offsets);
}

bool isWrongOnDevice(const Block &B, const Cell &C, Range Offsets) {
  if (C.OnDevice == DeviceState::Unset)
    return isPoison(B.OnDevice + Offsets.Begin, Offsets.size());
  return C.OnDevice == DeviceState::Reverted ||
         (C.OnDevice == DeviceState::Stale && B.differs(Offsets));
}

/// Null if none is. A struct's padding may be unset, as long as not all of it
/// is.
template <class Test, class UnsetTest>
const Cell *findWrong(const Block &B, Range Offsets, bool MayHavePadding,
                      Test IsWrong, UnsetTest IsUnset) {
  const Range Cells = B.cellsOf(Offsets.Begin, Offsets.size());
  uint64_t Unset = 0;
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index) {
    const Cell &C = B.Cells[Index];
    if (IsWrong(B, C, B.bytesOf(Index).intersect(Offsets)) &&
        (!MayHavePadding || !IsUnset(C) || ++Unset == Cells.size()))
      return &C;
  }
  return nullptr;
}

} // namespace

void checkHostRead(Block &B, Range Offsets, const Reader &Who) {
  if (const Cell *C =
          findWrong(B, Offsets, Who.MayHavePadding,
                    Who.Directive ? isWrongOnHost : isWrongToRead,
                    [](Cell X) { return X.OnHost == HostState::Garbage; }))
    reportOnHost(B, *C, Who);
}

void checkDeviceRead(Block &B, Range Offsets, const Reader &Who) {
  if (const Cell *C =
          findWrong(B, Offsets, Who.MayHavePadding, isWrongOnDevice,
                    [](Cell X) { return X.OnDevice == DeviceState::Unset; }))
    reportOnDevice(B, *C, Who);
}

void noteHostWrite(Block &B, Range Offsets, PlaceId At) {
  const Range Cells = B.exactCellsOf(Offsets.Begin, Offsets.size());
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index) {
    Cell &C = B.Cells[Index];
    C = {C.OnDevice == DeviceState::Unset ? C.OnDevice : DeviceState::Stale,
         HostState::Current, C.IsComputed, At};
  }
  B.MayBeWrongOnDevice = true;
}

void notePatchedPointer(Block &B, uint64_t Offset, Address Value) {
  const Block *Target = Blocks::get().onDevice(Value);
  if (!Target || B.What != Block::Kind::Mapped || B.IsFreed ||
      Offset % sizeof Value != 0 || Offset + sizeof Value > B.Bytes)
    return;
  const Address Own = *toPointer<Address>(B.OnHost + Offset);
  if (Target->What != Block::Kind::Plain &&
      (Target->What != Block::Kind::Mapped ||
       Own - Target->OnHost != Value - Target->OnDevice))
    return;
  const Range Cells = B.cellsOf(Offset, sizeof Value);
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index)
    B.Cells[Index].OnHost = HostState::Current;
}

bool noteUpload(Block &B, Range Offsets) {
  const Range Cells = B.exactCellsOf(Offsets.Begin, Offsets.size());
  // To copy what the host has not touched at all is to start again on purpose.
  bool CarriesChanges = false;
  bool IsNews = B.differs(Offsets);
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index) {
    CarriesChanges |= B.Cells[Index].OnDevice == DeviceState::Stale;
    IsNews |= B.Cells[Index].OnDevice != DeviceState::Current;
  }
  B.MayBeWrongOnDevice &= Offsets.size() != B.Bytes;
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index) {
    Cell &C = B.Cells[Index];
    if (C.OnHost == HostState::Stale)
      C.OnHost = CarriesChanges && B.differs(B.bytesOf(Index))
                     ? HostState::Lost
                     : HostState::Current;
    C.OnDevice = C.OnHost == HostState::Lost      ? DeviceState::Reverted
                 : C.OnHost == HostState::Garbage ? DeviceState::Unset
                                                  : DeviceState::Current;
    C.IsComputed = false;
    B.MayBeWrongOnDevice |= C.OnDevice != DeviceState::Current;
  }
  return IsNews;
}

bool noteDownload(Block &B, Range Offsets, PlaceId At) {
  const Range Cells = B.exactCellsOf(Offsets.Begin, Offsets.size());
  bool IsNews = B.differs(Offsets);
  for (uint64_t Index = Cells.Begin; Index < Cells.End; ++Index) {
    Cell &C = B.Cells[Index];
    IsNews |= C.OnHost == HostState::Stale;
    if (C.OnDevice == DeviceState::Unset)
      C = {C.OnDevice, HostState::Garbage, false, At};
    else if (C.OnDevice == DeviceState::Stale && B.differs(B.bytesOf(Index)))
      C = {DeviceState::Current, HostState::Reverted, C.IsComputed, At};
    else if (C.OnDevice != DeviceState::Reverted)
      C = {DeviceState::Current, HostState::Current, C.IsComputed, 0, true};
  }
  B.ChangedBy = 0;
  return IsNews;
}

Block &startMapping(Address OnDevice, Range Host) {
  Blocks &All = Blocks::get();
  Block Fresh(Block::Kind::Mapped, OnDevice, Host.Begin, Host.size());
  for (uint64_t Index = 0, End = Fresh.cellCount(); Index < End; ++Index)
    Fresh.Cells[Index].OnDevice = DeviceState::Unset;
  All.forEachOnHost(Host, [&](Block &Old, Range Offsets) {
    if (Old.Device != All.Device)
      return;
    const Range Cells = Old.cellsOf(Offsets.Begin, Offsets.size());
    for (uint64_t Index = Cells.Begin; Old.Cells && Index < Cells.End;
         ++Index) {
      const Range Part = Old.bytesOf(Index).intersect(Offsets);
      const bool IsWrong = isWrongOnHost(Old, Old.Cells[Index], Part);
      if (!IsWrong && !Old.HostUses)
        continue;
      const Range Into =
          Fresh.exactCellsOf(Old.OnHost + Part.Begin - Host.Begin, Part.size());
      for (uint64_t New = Into.Begin; New < Into.End; ++New) {
        if (IsWrong)
          Fresh.Cells[New] = {DeviceState::Unset, Old.Cells[Index].OnHost,
                              false, Old.Cells[Index].Cause};
        if (Old.HostUses) {
          Fresh.need(Fresh.HostUses);
          Fresh.HostUses[New] = Old.HostUses[Index];
        }
      }
    }
    All.remove(Old);
  });
  Block &B = All.add(Fresh.What, OnDevice, Host.Begin, Host.size());
  Fresh.Device = B.Device;
  Fresh.MayBeWrongOnDevice = true;
  return B = std::move(Fresh);
}

void endMapping(Block &B) {
  bool IsWrong = false;
  for (uint64_t Index = 0, End = B.cellCount(); Index < End; ++Index) {
    Cell &C = B.Cells[Index];
    if (C.OnHost == HostState::Stale)
      C.OnHost =
          B.differs(B.bytesOf(Index)) ? HostState::Lost : HostState::Current;
    IsWrong |= C.OnHost != HostState::Current;
  }
  if (Queues::get().isIdle())
    B.HostUses.reset();
  if (B.IsFreed || (!IsWrong && !B.HostUses))
    return Blocks::get().remove(B);
  Blocks::get().keepHostSide(B);
  if (IsWrong)
    B.Remembered.assign(toPointer<char>(B.OnHost),
                        toPointer<char>(B.OnHost + B.Bytes));
}

} // namespace gangway::checker
