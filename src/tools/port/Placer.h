/// Places the data of a program's kernels.
///
/// An array is mapped in the outermost function that can name it, around all
/// the statements that use it on the device. Inside that range the device's
/// copy is always current: host code fetches what it reads, and sends what it
/// writes. That follows from the text alone, so it also holds on the paths that
/// the test run does not take.
#ifndef GANGWAY_TOOLS_PORT_PLACER_H
#define GANGWAY_TOOLS_PORT_PLACER_H

#include "tools/port/Lengths.h"
#include "tools/port/Plan.h"

namespace gangway::port {

struct Need {
  bool Writes = false;
  /// It is a struct that is there only for the sake of its members.
  bool IsParent = true;
};
using Needs = std::map<Path, Need>;

/// The remedy wherever a directive has no room.
constexpr char GiveItLines[] =
    "give that statement lines of its own, in braces";

class Placer {
public:
  Placer(const Effects &E, const Sources &Text, Lessons &Learnt, Plan &Result)
      : E(E), P(E.P), Text(Text), Learnt(Learnt), Result(Result),
        Chosen(Result.Chosen), Out(Result.Directives) {}

  /// Needs the callees placed. False if it has learnt that the plan must
  /// change.
  bool place(const Function &F);

private:
  /// Consecutive statements of one block.
  using Range = llvm::ArrayRef<Node>;
  struct Region {
    Range Span;
    Path Array;
    Need Needed;
    Section AtStart;
    Section AtEnd;
    /// The jumps that leave it.
    std::vector<const Node *> Returns;
    /// How deep it lies among the regions of one array.
    unsigned Layer = 0;
  };
  struct Message {
    const Use *Buffer;
    /// The part of a row that it is. Empty if `host_data` can pass it.
    std::string Row;
  };

  // Needs.cpp
  /// Fills in `Needed` for the statement and all that is in it.
  const Needs &collect(const Node &S);
  void addKernel(const Kernel &K, Needs &To);
  void addParents(const Kernel &K, const Path &Member, Needs &To);
  void addCalls(const Node &S, Needs &To);
  void addExchanges(const Node &S, Needs &To);
  /// Whether it is on the device from the program's start to its end.
  [[nodiscard]] bool isDeclared(const Path &Array) const;
  /// Whether the host's copy can become stale.
  [[nodiscard]] bool isWrittenOnDevice(const Path &Array) const;
  [[nodiscard]] bool isInStep(const Node &S) const;
  [[nodiscard]] bool needs(const Node &S, const Path &Array) const;
  /// Whether no mapping of the array can last through the statement.
  [[nodiscard]] bool blocks(const Node &S, const Path &Array) const;
  /// Learns the least that gets round an obstacle: that a function must map the
  /// array itself, or else that its kernels must stay on the host.
  void fail(const Node &S, const Path &Array, Obstacle Why);

  // Regions.cpp
  /// Maps a variable and its members over the longest ranges that `S` allows.
  void enclose(const Node &S, const Needs &Group);
  void encloseRange(const Node &Block, Range Span, const Needs &Group);
  void addRaggedRegions(const Region &Block);
  /// Whether it may leave a region without the copy at its end.
  [[nodiscard]] bool mayAbandon(const Node &S, const Path &Array) const;
  /// Grows a range until only returns leave it. False if no region can hold it.
  bool widenForJumps(const Node &Block, Range &Span,
                     std::vector<const Node *> &Returns) const;
  /// The clause for a structured construct.
  [[nodiscard]] std::string clauseFor(const Region &R) const;
  /// The item for a clause at that statement. The plan fails if there is none.
  std::optional<Section> name(const Path &Array, Need Needed, const Node &S,
                              bool After);
  void writeRegions();

  // Components.cpp
  [[nodiscard]] bool isLifelong(const Path &Array) const;
  /// Whether the array is such a component. The plan changes if that is new.
  bool takeAsLifelong(const Reference &Array);
  void refuseLifelong(const Variable &Component);
  /// These add the directives for the host's uses of lifelong components.
  void followComponents();
  void followComponent(const Node &S, const Variable &Component);
  /// False if no directive can stand there.
  bool addForComponent(const Node &S, const Node &Named, Slot Where,
                       const char *Name, const char *Clause);

  // Updates.cpp
  /// These add the updates for the host's uses of an array that is mapped.
  void keepCurrent(Range Span, const Path &Array);
  void keepCurrentIn(const Node &S, const Path &Array);
  /// The uses that need an update here, since no callee makes it.
  [[nodiscard]] std::vector<const Use *>
  hostUses(llvm::ArrayRef<const Use *> Uses, const Path &Array) const;
  [[nodiscard]] std::vector<Message> messagesOf(const Node &S) const;
  /// The item for an `update` of the one element that is used, if it has one.
  [[nodiscard]] std::optional<std::string> elementOf(const Use &U) const;
  bool updateElements(const Node &S, llvm::ArrayRef<const Use *> Uses);
  void update(const Node &S, const Path &Array, bool ToDevice,
              std::string Condition = "");
  void attach(const Node &S, const Path &Array);

  const Effects &E;
  const Program &P;
  const Sources &Text;
  Lessons &Learnt;
  Plan &Result;
  Choice &Chosen;
  Patch &Out;

  /// What each function expects its callers to have mapped.
  std::map<const Function *, Needs> Lifted;
  /// What it maps itself, though its callers know it.
  std::map<const Function *, std::set<Path>> Closed;
  /// Of each statement with all that is in it, and by itself.
  std::map<const Node *, Needs> Needed;
  std::map<const Node *, Needs> NeededByCalls;
  std::vector<Region> Regions;
  const Function *Current = nullptr;
  bool Failed = false;
};

} // namespace gangway::port

#endif
