#ifndef GANGWAY_RUNTIME_TUNE_SAVEDDATA_H
#define GANGWAY_RUNTIME_TUNE_SAVEDDATA_H

#include "abi/Tune.h"
#include "runtime/devices/Device.h"

#include <span>

namespace gangway::runtime {

/// The device memory that a launch may write: as it was before, so that the
/// launch can be undone, and as the first launch left it.
///
/// Callers hold the device's lock. Each function waits for its work.
class SavedData {
public:
  SavedData(Device &Dev, Queue &Work) : Dev(Dev), Work(Work) {}

  /// False if the device has no room.
  bool save(std::span<const Range> Written);
  void restore();
  void release();

  void keepResults(std::span<const char> Outputs);
  /// Whether the last launch gave the results that were kept.
  bool hasSameResults(std::span<const char> Outputs, abi::Rounding Loose);

private:
  struct Piece {
    Range OnDevice;
    Address Before;
    std::vector<char> Result{};
  };

  void download(Address From, std::span<char> To);

  Device &Dev;
  Queue &Work;
  std::vector<Piece> Pieces;
  std::vector<char> FirstOutputs;
};

} // namespace gangway::runtime

#endif
