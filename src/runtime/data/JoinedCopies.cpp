#include "runtime/data/JoinedCopies.h"

#include "runtime/overlap/Switches.h"

namespace gangway::runtime {
namespace {

/// Longer rows reach the bus's speed one by one, through the staging threads.
constexpr uint64_t MostPitchedWidth = 512 * KiB;

} // namespace

JoinedCopies::Scope::Scope(JoinedCopies &Copies, const Region &R)
    : Copies(Copies) {
  Copies.Owner = uses(Overlap::JoinRows) ? &R : nullptr;
}

JoinedCopies::Scope::~Scope() {
  Copies.send();
  Copies.Owner = nullptr;
}

Range JoinedCopies::rowsOnDevice() const {
  return Rows.Bytes ? Range::at(Rows.OnDevice, Shape.span()) : Range();
}

Range JoinedCopies::pointersOnDevice() const {
  return Range::at(FirstPointer, Pointers.size() * sizeof(Address));
}

bool JoinedCopies::extend(const Mapping &Row, const Cargo &Load) {
  if (Rows.Bytes == 0 || Load.Way != Rows.Way || Row.Block.get() != Block ||
      Load.OnDevice < rowsOnDevice().End || Load.Host < Rows.Host)
    return false;
  const uint64_t OnDevice = Load.OnDevice - Rows.OnDevice;
  const uint64_t OnHost = Load.Host - Rows.Host;
  if (Shape.Rows == 1 && OnDevice == Shape.Width && OnHost == Shape.Width) {
    Shape.Width += Load.Bytes;
    return true;
  }
  if (Load.Bytes != Shape.Width || Shape.Width > MostPitchedWidth)
    return false;
  if (Shape.Rows == 1 && OnHost >= Shape.Width) {
    Shape.RowPitch = OnDevice;
    Shape.HostRowPitch = OnHost;
  }
  if (OnDevice != Shape.Rows * Shape.RowPitch ||
      OnHost != Shape.Rows * Shape.HostRowPitch)
    return false;
  ++Shape.Rows;
  return true;
}

void JoinedCopies::copy(const Mapping &Row, const Cargo &Load) {
  if (pointersOnDevice().overlaps(Range::at(Load.OnDevice, Load.Bytes)))
    sendPointers();
  if (extend(Row, Load)) {
    Rows.Bytes += Load.Bytes;
    Rows.Flags |= abi::JoinsRows;
    return;
  }
  sendRows();
  Rows = Load;
  Shape = {.Width = Load.Bytes};
  Block = Row.Block.get();
}

void JoinedCopies::writePointer(Address OnDevice, Address Value) {
  if (rowsOnDevice().overlaps(Range::at(OnDevice, sizeof Value)))
    sendRows();
  if (OnDevice != pointersOnDevice().End) {
    sendPointers();
    FirstPointer = OnDevice;
  }
  Pointers.push_back(Value);
}

void JoinedCopies::sendRows() {
  if (Rows.Bytes == 0)
    return;
  const WorkSpan Copying(Dev, *Owner, Rows);
  Dev.copy(*Owner->Work, Rows.Way, Rows.OnDevice, Rows.Host, Shape);
  Rows.Bytes = 0;
}

void JoinedCopies::sendPointers() {
  // A larger write would wait for the queue.
  constexpr uint64_t MostAtOnce = 64 * KiB;
  const uint64_t Bytes = pointersOnDevice().size();
  for (uint64_t Done = 0; Done < Bytes; Done += MostAtOnce)
    Dev.write(*Owner->Work, FirstPointer + Done,
              &Pointers[Done / sizeof(Address)],
              std::min(Bytes - Done, MostAtOnce));
  Pointers.clear();
  FirstPointer = 0;
}

void JoinedCopies::send() {
  sendRows();
  sendPointers();
}

void JoinedCopies::sendIfInside(Range OnDevice) {
  if (rowsOnDevice().overlaps(OnDevice))
    sendRows();
  if (pointersOnDevice().overlaps(OnDevice))
    sendPointers();
}

} // namespace gangway::runtime
