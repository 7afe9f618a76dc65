/// Gives MPI host copies of a call's device buffers.
#ifndef GANGWAY_RUNTIME_MPI_STAGEDCALL_H
#define GANGWAY_RUNTIME_MPI_STAGEDCALL_H

#include "runtime/mpi/HostMemory.h"
#include "runtime/mpi/Operands.h"

namespace gangway::runtime::mpi {

/// The open devices whose memory the MPI cannot reach.
class Devices {
public:
  Devices();
  bool empty() const { return List.empty(); }
  /// Returns the device that holds an address, or null for the host's memory.
  Device *holderOf(Address A) const;

private:
  std::vector<Device *> List;
};

/// Copies that are under way. They use the synchronous queue, and so do not
/// wait for `async` work, just as a CUDA-aware MPI does not.
class Copies {
public:
  void start(Device &Dev, Direction Way, Address OnDevice, Address OnHost,
             const Box &Shape, const abi::Site &Where);
  void finish();

private:
  std::vector<Device *> Busy;
};

class StagedCall {
public:
  /// Points the call's device buffers at host memory. Null if it has none.
  static std::unique_ptr<StagedCall> stage(Call &C, const Devices &Open);

  /// Whether `deliver` needs the call's status.
  bool needsStatus() const;
  /// Fetches what MPI will read.
  void fetch(Copies &Work) const;
  /// Puts on the device what MPI has written, and nothing else. This object
  /// must outlast the copies.
  void deliver(Copies &Work, const Status &Outcome) const;

  StagedCall(const Routine &Callee, Devices Open)
      : Callee(Callee), Open(std::move(Open)) {}

private:
  struct Buffer {
    Operand Use;
    Layout Bytes;
    std::unique_ptr<HostMemory> Memory;
    /// Whether the host's copy has no gaps. If not, it has the layout of the
    /// device's, and lies `Shift` bytes from it.
    bool IsPacked = false;
    uint64_t Shift = 0;
  };

  void add(Call &C, const Operand &Use, Layout Bytes, Device &Holder);
  void copy(Copies &Work, Direction Way, const Buffer &B,
            const Layout &Part) const;

  const Routine &Callee;
  Devices Open;
  std::vector<Buffer> Buffers;
};

} // namespace gangway::runtime::mpi

#endif
