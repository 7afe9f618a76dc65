#ifndef GANGWAY_RUNTIME_SEQUENCES_RULEBOOK_H
#define GANGWAY_RUNTIME_SEQUENCES_RULEBOOK_H

#include "abi/Sequences.h"
#include "runtime/sequences/LaunchCatalog.h"

#include <list>

namespace gangway::runtime {

/// Launches that followed each other in a queue, with nothing between them.
struct Series {
  std::vector<const KnownLaunch *> Launches;
  uint64_t Hash = 0;
};

/// A rule with its kernels loaded and its arrays in their places.
struct LoadedRule {
  abi::Rule Text;
  std::vector<const KnownLaunch *> Launches;
  /// For each step: its fused kernel, or null.
  std::vector<Programs::Entry> Kernels;
  /// For each of the trace's arrays: its address, and its spare copy's offset.
  std::vector<Address> Homes;
  std::vector<uint64_t> Spares;
  uint64_t SpareBytes = 0;
  bool IsDropped = false;
  /// Around the runs of its trial, which go by turns without it and with it.
  std::vector<cuda::Event> Trial;
  bool HasWon = false;
};

/// Learns the series that keep coming back on one GPU, and has the helper write
/// their rules. See `abi/Sequences.h`.
class RuleBook {
public:
  /// The rules whose launches start alike share a path of these.
  struct Node {
    /// Null if no rule goes on with that launch.
    const Node *after(const KnownLaunch *Launch) const;

    std::unordered_map<const KnownLaunch *, std::unique_ptr<Node>> Next;
    LoadedRule *Ends = nullptr;
    /// The rules that end further on.
    unsigned Longer = 0;
  };

  RuleBook(Specializer &Compiler, uint32_t Capability, uint64_t Capacity)
      : Compiler(Compiler), Capability(Capability), Capacity(Capacity) {}

  /// Notes the series, and empties it.
  void count(Series &Ended);
  /// Loads or asks for the rules of the series that have done enough work.
  void attend(bool IsEnding = false) {
    if (!Due.empty())
      attendToDue(IsEnding);
  }

  const Node &root() const { return Root; }
  void drop(LoadedRule &Rule);
  /// Drops the rules that need spare copies, and takes no more of those.
  void giveUpSpares();
  /// The most that a rule needs.
  uint64_t spareBytes() const { return SpareBytes; }

  /// Forgets all launches. No queue may hold any.
  void clear();

  LaunchCatalog Catalog;

private:
  struct Record {
    enum Stage : uint8_t { Unknown, NotInCache, Requested, Settled };

    std::vector<const KnownLaunch *> Launches;
    double Work = 0;
    uint64_t Count = 0;
    Stage Is = Unknown;
    bool IsDue = false;
    /// `Specializer::helperRuns` when the cache was last asked.
    uint64_t AskedAfter = 0;
  };

  void attendToDue(bool IsEnding);
  void serve(Record &One, bool IsEnding);
  HelperJob describe(const Record &One, std::vector<Range> &Arrays) const;
  void load(const Record &One, const std::vector<Range> &Arrays,
            const std::string &Image);
  void add(LoadedRule Rule);

  Specializer &Compiler;
  uint32_t Capability;
  uint64_t Capacity;
  std::unordered_map<uint64_t, Record> Records;
  /// The series that have found `Records` full.
  uint64_t Refused = 0;
  std::vector<Record *> Due;
  std::vector<cuda::Module> Modules;
  std::list<LoadedRule> Rules;
  Node Root;
  uint64_t SpareBytes = 0;
  bool TakesSpares = true;
};

} // namespace gangway::runtime

#endif
