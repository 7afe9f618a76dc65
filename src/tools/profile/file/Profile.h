/// A profile as plain data. It needs neither the program nor its sources.
#ifndef GANGWAY_TOOLS_PROFILE_FILE_PROFILE_H
#define GANGWAY_TOOLS_PROFILE_FILE_PROFILE_H

#include "tools/profile/file/Event.h"

#include <map>
#include <string>
#include <vector>

namespace gangway::profile {

/// Counts, times in nanoseconds since the start, and positions in lists.
using Number = int64_t;
constexpr Number None = -1;

/// A run of the program. Without MPI there is one.
struct Rank {
  Number Id = 0;
  Number Start = 0;
  Number End = 0;
  /// Such as "exit status 0".
  std::string Ending;
};

/// Peaks that are not known are 0.
struct Device {
  std::string Type;
  std::string Name;
  Number Lanes = 0;
  Number BytesPerSecond = 0;
  Number SingleFlops = 0;
  Number DoubleFlops = 0;
};

/// A host thread or a queue.
struct Row {
  Number Rank = 0;
  std::string Name;
  /// Equal for the queues of one device of one process. `None` on the host.
  Number Unit = None;
  bool IsAsync = false;
};

struct Place {
  std::string File;
  std::string Function;
  Number Line = 0;
};

/// A loop that analysis kept in order.
struct SerialLoop {
  Number Line = 0;
  std::string Why;
  /// Those that would overrule the analysis. Empty if it is certain.
  std::string Clauses;
  bool IsOnHost = false;
  /// The line of the loop around it, or 0.
  Number Outer = 0;
};

/// A kernel, a directive, one variable's copies there, a range or an MPI call.
struct Site : Place {
  Kind What = Kind::Kernel;
  std::string Name;
  /// Empty for a routine of the API, which is then the function.
  std::string Directive;
  Number DirectiveLine = 0;
  Number Device = None;

  // Of a kernel. See `plan/KernelNotes.h`.
  Number Registers = 0;
  std::string Schedule;
  bool IsDouble = false;
  bool Reduces = false;
  std::vector<SerialLoop> Serial;
  Number StridedLine = 0;
  Number BetterLine = 0;
  bool IsBetterMovable = false;
  /// The other loops and kernels whose work is in its time.
  std::vector<Place> Fused;
};

/// The events of one site in one row, that are alike.
struct Track {
  Number Site = 0;
  Number Row = 0;
  /// How many other events are around them.
  Number Depth = 0;
  /// Of copies: the site has moved the same host address before.
  bool Repeats = false;
  bool IsPinned = false;
  bool IsPrivate = false;
  /// See `abi::WorkFlag`.
  bool IsSlice = false;
  bool Continues = false;
  bool JoinsRows = false;
  bool FollowsAtOnce = false;
  bool WasSwapped = false;
  /// Of the first launch. The others have under twice or half its gangs.
  std::string Grid;
  std::string Block;
  Number Lanes = 0;
};

/// The function of time spent in Gangway's runtime.
constexpr char RuntimeFrame[] = "[OpenACC]";

struct Frame : Place {
  /// It is not the user's code.
  bool IsLibrary = false;
  /// The lines of the function's loops around it, outermost first.
  std::vector<Number> Loops;
};

/// The CPU time sampled in one call stack.
struct Stack {
  /// Outermost first.
  std::vector<Number> Frames;
  Number Time = 0;
};

/// What `-Minfo` says of a line.
struct Remark : Place {
  std::string Text;
};

struct Source {
  std::string File;
  std::string Text;
};

struct Profile {
  std::string Command;
  bool IsFortran = false;
  /// What went wrong, in the program or in recording it.
  std::vector<std::string> Problems;
  std::vector<Rank> Ranks;
  std::vector<Device> Devices;
  std::vector<Row> Rows;
  std::vector<Site> Sites;
  std::vector<Track> Tracks;
  std::vector<Frame> Frames;
  std::vector<Stack> Stacks;
  std::vector<Remark> Remarks;
  std::vector<Source> Sources;
};

} // namespace gangway::profile

#endif
