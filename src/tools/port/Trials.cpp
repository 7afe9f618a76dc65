#include "tools/port/Trials.h"

#include "abi/Evidence.h"
#include "tools/Files.h"
#include "tools/port/Faults.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Fewer iterations than a warp has lanes.
constexpr uint64_t FewIterations = 32;
/// A small run has short loops too, but does not start them this often.
constexpr uint64_t ManyLaunches = 100;

/// What the compiler and the checker have seen of one directive's loops.
using Facts = std::vector<abi::Evidence>;

bool has(const Facts &All, abi::Fact Wanted) {
  return is_contained(map_range(All, std::mem_fn(&abi::Evidence::What)),
                      Wanted);
}

/// Tries plans until one passes. Each failure makes the next plan smaller.
class Prover {
public:
  Prover(const Survey &Known, Workspace &Work)
      : Known(Known), E(Known.E), Work(Work) {}

  Expected<Plan> run() {
    for (unsigned Number = 1;; ++Number) {
      Plan Made = makePlan(E, Known.Text, Known.Times, Learnt);
      if (Error Failure = writeSources(Made))
        return Failure;
      std::optional<std::string> Unexplained;
      if (!Files.empty()) {
        Work.progress("trial " + Twine(Number) + ": building and checking " +
                      Twine(Made.Chosen.Kernels.size()) + " constructs");
        HasLearnt = false;
        if (Error Failure = attempt(Made, Unexplained)) {
          if (!Best || Workspace::isInterrupted())
            return Failure;
          Work.progress(toString(std::move(Failure)) +
                        "; keeping the part that is proven");
          return std::move(*Best);
        }
        if (HasLearnt)
          continue;
        if (!Unexplained)
          Best = Made;
      }
      if (!Unexplained && Suspects.empty())
        return Made;
      narrow(Made, Unexplained);
    }
  }

private:
  Error writeSources(const Plan &Made) {
    std::map<std::string, PatchedFile> Earlier =
        std::exchange(Files, Made.Directives.files());
    for (auto &[Path, File] : Earlier)
      File.Lines = Known.Text.linesOf(Path);
    for (const auto &[Path, File] :
         concat<const std::pair<const std::string, PatchedFile>>(Earlier,
                                                                 Files))
      if (Error Failure = writeFile(Path, [&](raw_ostream &Out) {
            Out << join(File.Lines, "");
            return Error::success();
          }))
        return Failure;
    return Error::success();
  }

  /// The statement at a line of a patched file, which a tool names by any path.
  [[nodiscard]] const Node *statementAt(StringRef File, unsigned Line) const {
    const std::string Name = ("/" + sys::path::filename(File)).str();
    const std::pair<const std::string, PatchedFile> *Found = nullptr;
    for (const auto &Each : Files)
      if (StringRef(Each.first)
              .ends_with(Found ? sys::path::remove_leading_dotslash(File)
                               : Name))
        Found = &Each;
    if (!Found || Line == 0 || Line > Found->second.Origins.size())
      return nullptr;
    const Origin &From = Found->second.Origins[Line - 1];
    return From.IsAdded ? From.Statement
                        : E.P.statementAt(Found->first, From.Line);
  }

  /// Builds and checks the patched copy, and learns from its faults.
  /// `Unexplained` gets what went wrong, for the case that it teaches nothing.
  Error attempt(Plan &Made, std::optional<std::string> &Unexplained) {
    const std::string Sarif = Work.scratch("findings");
    const std::string Records = Work.scratch("evidence");
    for (const std::string &Stale : {Sarif, Records})
      if (const std::error_code Why = sys::fs::remove(Stale))
        return createFileError(Stale, Why);
    setenv(abi::EvidenceVariable, Records.c_str(), 1);
    Expected<Run> Built =
        Work.build("-acc=multicore -fsanitize=acc -Mnoopenmp -w");
    if (!Built)
      return Built.takeError();
    std::vector<Fault> Faults = compilerFaults(Built->Errors + Built->Output);
    if (Built->Status != 0) {
      Unexplained = "the build fails";
    } else {
      std::vector<std::string> Command = {Work.gangway(), "check", "--sarif",
                                          Sarif, "--"};
      append_range(Command, Known.Command);
      Expected<Run> Ran = Work.run(Command);
      if (!Ran)
        return Ran.takeError();
      Faults = checkerFaults(contentsOf(Sarif));
      Unexplained = findDifference(Known.Serial, *Ran);
    }
    unsetenv(abi::EvidenceVariable);
    readEvidence(contentsOf(Records));
    if (!Faults.empty())
      Unexplained = Faults.front().Message;
    // After a race the checker's other findings may be its consequences.
    const bool Races =
        any_of(Faults, [](const Fault &F) { return F.Rule == "race"; });
    for (const Fault &Each : Faults)
      if (!Races || Each.Rule == "race")
        learn(Made.Chosen, Each);
    if (Unexplained)
      Work.progress("backing out, since " + *Unexplained);
    else
      weigh(Made);
    return Error::success();
  }

  void readEvidence(StringRef Records) {
    Seen.clear();
    for (const StringRef Record : split(Records, '\n')) {
      std::array<uint64_t, 5> N = {};
      SmallVector<StringRef> Fields;
      Record.split(Fields, ' ', N.size());
      if (Fields.size() > N.size() && all_of(seq(N.size()), [&](size_t At) {
            return to_integer(Fields[At], N[At]);
          }))
        Seen[statementAt(Fields.back(), N[1])].push_back(
            {static_cast<abi::Fact>(N[0]), N[1], N[2], N[3], N[4]});
    }
  }

  void learnOfRace(const ParallelLoop &Loop, const Fault &F) {
    const StringRef Name =
        StringRef(F.Message).split('\'').second.split('\'').first;
    for (const Path &Array : Loop.Clauses.Scattered)
      if (Name.ends_with(Array.last().Name) &&
          Learnt.Racing[Loop.Statement].insert(Array).second) {
        HasLearnt = true;
        return;
      }
    const Obstacle Why{
        F.Rule == "race"
            ? ("its iterations depend on each other through '" + Name + "'")
                  .str()
            : ("an iteration reads the '" + Name +
               "' that an earlier one has set")
                  .str(),
        "write the results to another array"};
    const Facts &Of = Seen[Loop.Statement];
    for (const abi::Evidence &Each : Of)
      if (Each.What == abi::Fact::Raced && Each.Depth < Loop.Joined.size())
        HasLearnt |=
            Learnt.Sequential.try_emplace(Loop.Joined[Each.Depth], Why).second;
    if (!has(Of, abi::Fact::Raced))
      HasLearnt |=
          Learnt.Sequential.try_emplace(Loop.Joined.back(), Why).second;
  }

  /// Blames the construct that a fault lies in, or whose routine it lies in.
  void learn(const Choice &Chosen, const Fault &F) {
    const Kernel *Guilty = nullptr;
    const ParallelLoop *Loop = nullptr;
    for (const auto &[File, Line] : F.Places)
      if (const Node *S = statementAt(File, Line))
        for (const Kernel &K : make_second_range(Chosen.Kernels)) {
          const bool IsInside =
              E.P.contains(*K.Statement, *S) ||
              functionsUnder(E.P, *K.Statement).contains(&E.P.functionOf(*S));
          if (K.Is == Kernel::Form::Given || !IsInside ||
              (Guilty && S != K.Statement && Guilty != &K))
            continue;
          Guilty = &K;
          Loop = Loop && S != K.Statement ? Loop : &K;
          for (const ParallelLoop &Inner : K.Inner)
            Loop = S == Inner.Statement ? &Inner : Loop;
        }
    const bool IsOfPrivate =
        Loop && any_of(Loop->Clauses.Private, [&](const Path &Each) {
          return StringRef(F.Message).contains(Each.quoted());
        });
    if (Guilty && Guilty->isSequential() && F.Rule != "unset-data")
      HasLearnt |= Learnt.Sequential
                       .try_emplace(Guilty->Statement, *Guilty->Clauses.Blocker)
                       .second;
    else if (Guilty && Guilty->Is == Kernel::Form::Loop &&
             (F.Rule == "race" || (F.Rule == "unset-data" && IsOfPrivate)))
      learnOfRace(*Loop, F);
    else if (F.Rule == "unset-data" && !Learnt.CopiesAll)
      HasLearnt = Learnt.CopiesAll = true;
    else if (Guilty && F.Rule != "unset-data")
      HasLearnt |= Learnt.Left
                       .try_emplace(Guilty->Statement,
                                    Obstacle{"on the device, " + F.Message, ""})
                       .second;
  }

  /// Keeps only the loops that the compiler or the run has shown independent.
  void weigh(Plan &Made, const ParallelLoop &Loop) {
    const Facts &Of = Seen[Loop.Statement];
    const Obstacle Untested{"only a run can show that its iterations are "
                            "independent, and this one does not try them",
                            "give a run that does"};
    for (const auto [Depth, Each] : enumerate(Loop.Joined)) {
      Facts Own;
      copy_if(Of, std::back_inserter(Own),
              [&](const abi::Evidence &Fact) { return Fact.Depth == Depth; });
      if (!Loop.Clauses.NeedsRun &&
          (Loop.Clauses.IsPlain ||
           (has(Own, abi::Fact::Proven) && !has(Own, abi::Fact::Doubted))))
        continue;
      if (any_of(Own, [](const abi::Evidence &Fact) {
            return Fact.Iterations > Fact.Starts;
          }))
        Made.Directives.at(
            {Loop.Statement, Slot::Comment,
             "Only a test run shows that these iterations are independent."});
      else if (has(Of, abi::Fact::Ran) ||
               !Made.Chosen.Kernels.contains(Loop.Statement))
        HasLearnt |= Learnt.Sequential.try_emplace(Each, Untested).second;
      else
        HasLearnt |= Learnt.Left.try_emplace(Loop.Statement, Untested).second;
    }
  }

  /// How often the run has started a nest, and its iterations in all.
  std::pair<uint64_t, uint64_t> countsOf(const ParallelLoop &Nest) {
    uint64_t Starts = 0;
    uint64_t Iterations = 0;
    for (const abi::Evidence &Each : Seen[Nest.Statement]) {
      Starts += Each.Depth == 0 ? Each.Starts : 0;
      Iterations += Each.Depth + 1 == Nest.Joined.size() ? Each.Iterations : 0;
    }
    return {Starts, Iterations};
  }

  void weigh(Plan &Made) {
    for (const Kernel &K : make_second_range(Made.Chosen.Kernels)) {
      if (!K.isSequential())
        weigh(Made, K);
      for (const ParallelLoop &Inner : K.Inner) {
        weigh(Made, Inner);
        // A plain `loop` leaves the choice to the compiler, but `vector` does
        // not.
        if (const auto [Starts, Iterations] = countsOf(Inner);
            !K.VectorRoutines.empty() && Iterations < FewIterations * Starts)
          HasLearnt |= Learnt.Small.insert(Inner.Statement).second;
      }
      const auto [Launches, Iterations] = countsOf(K);
      if (K.IsHot && K.Is == Kernel::Form::Loop && K.Inner.empty() &&
          Launches >= ManyLaunches && Iterations < FewIterations * Launches)
        HasLearnt |= Learnt.Small.insert(K.Statement).second;
    }
  }

  /// Halves the constructs that may be the cause, until one is left.
  void narrow(const Plan &Made, const std::optional<std::string> &Unexplained) {
    if (Suspects.empty()) {
      for (const Kernel &K : make_second_range(Made.Chosen.Kernels))
        Suspects.push_back(K.Statement);
      std::ranges::sort(Suspects, {}, [&](const Node *S) {
        return std::pair(-Known.Times.lookup(S), E.P.orderOf(*S));
      });
      Good = 0;
      Tried = Suspects.size();
    }
    (Unexplained ? Bad : Good) = Tried;
    Cause = Unexplained.value_or(Cause);
    Learnt.Withheld.clear();
    if (Bad <= Good + 1) {
      Learnt.Left[Suspects[Bad - 1]] = {
          "with it on the device, " + Cause,
          StringRef(Cause).contains("' for '") || Cause.ends_with("differs")
              ? "give a larger --tolerance, if that is only rounding"
              : ""};
      Suspects.clear();
      return;
    }
    Tried = (Good + Bad) / 2;
    Learnt.Withheld.insert(Suspects.begin() + static_cast<ptrdiff_t>(Tried),
                           Suspects.end());
  }

  const Survey &Known;
  const Effects &E;
  Workspace &Work;
  Lessons Learnt;
  bool HasLearnt = false;
  std::map<std::string, PatchedFile> Files;
  std::map<const Node *, Facts> Seen;
  std::optional<Plan> Best;

  /// The first `Good` of these pass together, and the first `Bad` do not.
  std::vector<const Node *> Suspects;
  size_t Good = 0;
  size_t Bad = 0;
  size_t Tried = 0;
  std::string Cause;
};

} // namespace

Expected<Plan> provePort(const Survey &Known, Workspace &Work) {
  return Prover(Known, Work).run();
}

} // namespace gangway::port
