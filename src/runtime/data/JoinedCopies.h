#ifndef GANGWAY_RUNTIME_DATA_JOINEDCOPIES_H
#define GANGWAY_RUNTIME_DATA_JOINEDCOPIES_H

#include "runtime/events/Events.h"

namespace gangway::runtime {

/// Makes one copy of those of the rows of a `T **`, where they follow each
/// other at equal distances on both sides, and one of the writes to its
/// pointers.
///
/// Whatever else touches those bytes on the device calls `send` first.
class JoinedCopies {
public:
  /// Copies are joined only within a scope, and are all sent by its end.
  class Scope {
  public:
    Scope(JoinedCopies &Copies, const Region &R);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    JoinedCopies &Copies;
  };

  explicit JoinedCopies(Device &Dev) : Dev(Dev) {}

  bool isOpen() const { return Owner != nullptr; }
  bool takes(const Mapping &M) const {
    return isOpen() && M.Block && M.Block->holdsRows();
  }
  void copy(const Mapping &Row, const Cargo &Load);
  void writePointer(Address OnDevice, Address Value);

  void send();
  void sendIfInside(Range OnDevice);

private:
  bool extend(const Mapping &Row, const Cargo &Load);
  void sendRows();
  void sendPointers();
  Range rowsOnDevice() const;
  Range pointersOnDevice() const;

  Device &Dev;
  const Region *Owner = nullptr;

  /// The first row's. It counts the bytes of all, and none if there is no copy.
  Cargo Rows{};
  Box Shape;
  const SharedBlock *Block = nullptr;

  Address FirstPointer = 0;
  std::vector<Address> Pointers;
};

} // namespace gangway::runtime

#endif
