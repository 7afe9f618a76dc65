/// The two files in which a process records itself, until they are merged.
///
/// Both are valid at every moment, so they outlast any end of the process.
///
/// NAME.notes is a list of notes. A note is a list of `key=value` fields that
/// each end in a NUL, and then one more NUL. Its `note` field says what it is.
///
/// NAME.data is a list of chunks, each of which one thread maps and fills.
#ifndef GANGWAY_TOOLS_PROFILE_COLLECTOR_PARTS_H
#define GANGWAY_TOOLS_PROFILE_COLLECTOR_PARTS_H

#include "tools/profile/file/Event.h"

#include <cstddef>

namespace gangway::profile {

/// The environment variable that names their folder.
constexpr char PartsVariable[] = "GANGWAY_PROFILE_PARTS";
/// If it is set, each directive runs alone.
constexpr char AloneVariable[] = "GANGWAY_PROFILE_ALONE";
constexpr unsigned PartsVersion = 1;

enum class ChunkKind : uint32_t {
  Unused,
  Events,
  /// A stack of the events that have begun and not ended.
  OpenEvents,
  /// Words of 64 bits. A sample is its CPU time, its depth, and that many
  /// addresses of instructions, from the innermost out.
  Samples,
};

struct Chunk {
  static constexpr size_t Bytes = size_t{64} * 1024;
  static constexpr size_t Room = Bytes - 8;

  ChunkKind What;
  /// Bytes of `Data`. It grows only after they are written.
  uint32_t Used;
  char Data[Room];
};
static_assert(sizeof(Chunk) == Chunk::Bytes);

} // namespace gangway::profile

#endif
