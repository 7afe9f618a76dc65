#include "runtime/data/Captures.h"

#include "runtime/Errors.h"
#include "runtime/data/DataEnvironment.h"
#include "runtime/data/Section.h"

#include <cstring>

namespace gangway::runtime {

using abi::Action;

static void move(const Mapping &M, Direction Way, Range Section) {
  void *Host = toPointer(Section.Begin);
  void *Copy = toPointer(M.toDevice(Section.Begin));
  if (Way == Direction::Upload)
    std::memcpy(Copy, Host, Section.size());
  else
    std::memcpy(Host, Copy, Section.size());
}

Mapping &Captures::create(const Region &R, const abi::Item &I, Range Section) {
  if (I.IndirectDims)
    fail(&R.Where, quote(I) +
                       " is an array of pointers, which 'capture' cannot "
                       "copy on this device; capture each row");
  const Address Copy = Dev.allocate(
      Section.size(), (Section.Begin - baseOf(I)) % DeviceAlignment);
  if (!Copy)
    fail(&R.Where, "out of memory to capture " + quote(I),
         acc_error_out_of_memory);
  if (I.Flags & abi::Zero)
    std::memset(toPointer(Copy), 0, Section.size());
  Mapping &M = Table.insert(Section, Copy);
  Table.noteBase(M, baseOf(I));
  return M;
}

void Captures::hold(const Region &R, const abi::Item &I, Mapping &M,
                    Range Section) {
  const bool Out = copiesOut(I) && !I.IndirectDims;
  const bool IsOwn = std::ranges::none_of(
      Holds, [&](const Hold &H) { return H.Target == &M && H.By != &R; });
  if ((copiesIn(I) || mayMeanElement(I)) &&
      (IsOwn || (I.Flags & abi::AlwaysIn)))
    move(M, Direction::Upload, Section);
  ++M.Structured;
  Holds.push_back({&R, &M, Section, Out && IsOwn,
                   Out && (I.Flags & abi::AlwaysOut) != 0, boxesOf(I)});
}

bool Captures::apply(const Region &R, abi::Item &I) {
  if (I.Flags & abi::Capture)
    IsUsed = true;
  if (!IsUsed || !I.Base)
    return false;
  if (!(I.Flags & abi::MayMeanLast) || !isUpdate(I))
    return applyToSection(R, I);
  abi::Item Element = I;
  abi::Dim Place{};
  narrowToElement(Element, Place);
  return applyToSection(R, Element);
}

bool Captures::applyToSection(const Region &R, abi::Item &I) {
  const std::lock_guard Guard(Mutex);
  const bool IsSized = !(I.Flags & (abi::BarePointer | abi::UnknownSize));
  const Range Section = IsSized ? enclose(I) : Range();
  Mapping *M = Table.findServing(baseOf(I), Section);
  const bool IsClause = IsSized && !(I.Flags & abi::Implicit);
  if (M && IsClause && !Section.empty() && !M->Host.contains(Section)) {
    if (M->Host.overlaps(Section))
      fail(&R.Where, quote(I) + " is only partly captured; name all of it in "
                                "the clause with 'capture'");
    M = nullptr;
  }
  if (!M && (!(I.Flags & abi::Capture) || Section.empty()))
    return false;
  if (!M)
    M = &create(R, I, Section);

  I.Device = toPointer(M->toDevice(baseOf(I)));
  I.ExtentBegin = M->Host.Begin;
  I.ExtentEnd = M->Host.End;
  const Direction Way =
      I.What == Action::UpdateSelf ? Direction::Download : Direction::Upload;
  if (!isUpdate(I)) {
    if (IsClause && R.isStructured() && allocates(I))
      hold(R, I, *M, Section);
  } else if (IsSized) {
    forEachBox(I, [&](Address Start, const Box &Shape) {
      Dev.copy(*R.Work, Way, M->toDevice(Start), Start, Shape);
    });
  } else {
    move(*M, Way, M->Host);
  }
  return true;
}

void Captures::leave(const Region &R) {
  if (!IsUsed)
    return;
  const std::lock_guard Guard(Mutex);
  std::erase_if(Holds, [&](const Hold &H) {
    if (H.By != &R)
      return false;
    if (H.CopiesOut || H.AlwaysCopiesOut) {
      if (H.Parts.empty())
        move(*H.Target, Direction::Download, H.Section);
      for (const auto &[Start, Shape] : H.Parts)
        copyRows(Direction::Download, H.Target->toDevice(Start), Start, Shape);
    }
    if (--H.Target->Structured == 0) {
      Dev.release(*R.Work, H.Target->OnDevice);
      Table.erase(*H.Target);
    }
    return true;
  });
}

Address Captures::toCopy(Address Host) {
  if (!IsUsed)
    return Host;
  const std::lock_guard Guard(Mutex);
  const Mapping *M = Table.findHolding(Host);
  return M ? M->toDevice(Host) : Host;
}

Address Captures::toHost(Address InCopy) {
  if (!IsUsed)
    return InCopy;
  const std::lock_guard Guard(Mutex);
  const Mapping *M = Table.findOnDevice(InCopy);
  return M ? M->toHost(InCopy) : InCopy;
}

} // namespace gangway::runtime
