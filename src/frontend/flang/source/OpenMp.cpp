#include "frontend/flang/source/OpenMp.h"

#include "frontend/flang/source/DeclareTarget.h"
#include "frontend/flang/source/Edits.h"
#include "frontend/flang/source/Syntax.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gangway::fortran {
namespace {

using openmp::Scope;
using openmp::Word;

// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::opt<bool> Offloads("gangway-openmp-offload",
                       cl::desc("Run OpenMP's 'target' on the device"));
cl::opt<bool>
    IgnoresOpenAcc("gangway-ignore-openacc",
                   cl::desc("Take OpenACC's directives for comments"));
cl::opt<bool> IsUnified("gangway-openmp-unified",
                        cl::desc("The host and the device share the heap"));
// NOLINTEND(bugprone-throwing-static-initialization)

class Respeller {
public:
  Respeller(Source &Text, const std::vector<Statement> &Statements)
      : Text(Text),
        Lines(findStructure(Text.Text, Statements, {Sentinel, OpenMpSentinel})),
        Edits(Lines.size()) {}

  std::optional<std::vector<Piece>> run() {
    for (Here = 0; Here < count(); ++Here) {
      if (!Lines[Here].IsDirective)
        visitStatement();
      else if (isOpenMp(Here))
        visitOpenMp(parse(Here));
      else if (!How.IgnoresOpenAcc)
        visitOpenAcc();
    }
    if (Failed)
      return std::nullopt;
    return applyEdits(Text.Text, Lines, Edits);
  }

private:
  /// An OpenMP construct whose `end` directive may yet come.
  struct Open {
    openmp::WordSet Words;
    /// The last line of its loop or statements, if those end it.
    int Last;
    Scope Inside;
    /// The end of the `block` that directly follows it, if one does.
    int EndOfBlock = -1;
    /// It is Flang's, as its `end` is.
    bool IsKept = false;
    /// It is a `target` that has gone into its `teams`.
    bool HasTeams = false;
    /// The OpenACC constructs that its `end` closes, outermost first.
    SmallVector<const char *> Names = {};
  };

  [[nodiscard]] int count() const { return static_cast<int>(Lines.size()); }
  [[nodiscard]] bool isOpenMp(int N) const {
    return N < count() && Lines[N].body().starts_with(OpenMpSentinel);
  }
  [[nodiscard]] openmp::Directive parse(int N) const {
    return openmp::parse(Lines[N].body().drop_front(OpenMpSentinel.size()),
                         /*Fortran=*/true);
  }
  [[nodiscard]] bool isOpenAcc(int N, const Regex &Name) const {
    return !How.IgnoresOpenAcc && N >= 0 && N < count() &&
           Lines[N].body().starts_with(Sentinel) &&
           Name.match(Lines[N].body().drop_front(Sentinel.size()).ltrim());
  }
  [[nodiscard]] int endOfNextLoop() const {
    const int Next = nextStatement(Lines, Here);
    return Next < count() ? std::max(Lines[Next].Last, Next) : Next;
  }

  [[nodiscard]] Scope scope() const {
    for (const Open &O : reverse(Stack))
      if (Here <= O.Last)
        return O.Inside;
    return Scope::Host;
  }

  void keep() { Edits[Here].Keeps = true; }

  void visitStatement() {
    while (!Stack.empty() && Stack.back().Last < Here)
      Stack.pop_back();
    if (!Stack.empty() && Stack.back().HasTeams) {
      fail({Lines[Here].Text, "'teams' must be all that its 'target' holds"});
      Stack.pop_back();
    }
    // A `block` ends the construct that it begins, unless a directive does.
    if (!Stack.empty() && Stack.back().EndOfBlock == Here &&
        !(isOpenMp(Here + 1) && parse(Here + 1).has(Word::End) &&
          wordsEndedBy(parse(Here + 1)) == Stack.back().Words)) {
      writeEnds(Stack.back(), Edits[Here].After);
      Stack.pop_back();
    }
    if (Lines[Here].What == Line::End) {
      Stack.clear();
      OpenAccLast = -1;
    }
  }

  void visitOpenAcc() {
    keep();
    if (isOpenAcc(Here, CombinedConstruct))
      OpenAccLast = endOfNextLoop();
    else if (isOpenAcc(Here, ComputeConstruct))
      OpenAccLast = count();
    else if (isOpenAcc(Here, EndOfCompute))
      OpenAccLast = -1;
  }

  /// Whether an OpenACC directive says the same, or has the code already.
  [[nodiscard]] bool isDisplaced(const openmp::Directive &D) const {
    if (D.has(Word::Atomic))
      return isOpenAcc(Here - 1, Atomic) || isOpenAcc(Here + 1, Atomic);
    if (Here <= OpenAccLast)
      return true;
    return openmp::givesWay(D) &&
           any_of(seq(Here, nextStatement(Lines, Here)),
                  [&](int N) { return isOpenAcc(N, ComputeConstruct); });
  }

  void visitOpenMp(const openmp::Directive &D) {
    if (D.has(Word::End))
      return visitEnd(D);
    Open New{D.Words, count(), scope()};
    if (D.has(Word::Atomic))
      New.Last = nextStatement(Lines, nextStatement(Lines, Here));
    else if (D.hasLoop())
      New.Last = endOfNextLoop();
    else if (Here + 1 < count() && Lines[Here + 1].What == Line::Block)
      New.EndOfBlock = endOfBlock(Lines, Here + 1);

    if (!isDisplaced(D))
      takeOpenMp(D, New);
    if (!openmp::standsAlone(D))
      Stack.push_back(New);
  }

  void takeOpenMp(const openmp::Directive &D, Open &New) {
    if (D.declaresTarget() && How.Offloads) {
      write(respellDeclareTarget(D, Lines, Here, How));
    } else if (isOpenMp(Here + 1) && openmp::combines(D, parse(Here + 1))) {
      Target = D;
      New.HasTeams = true;
    } else if (openmp::isForHost(D,
                                 Target || New.Inside != Scope::Host ||
                                     Here <= OpenAccLast,
                                 How)) {
      if (D.movesData() && !std::exchange(HasWarned, true))
        Text.report(D.Text, openmp::MovesNothing.str(), /*IsError=*/false);
      New.IsKept = true;
      keep();
    } else {
      const openmp::Respelling Twin = openmp::respell(
          Target ? openmp::combine(*Target, D) : D, New.Inside, How);
      Target.reset();
      write(Twin);
      New.Inside = Twin.Inside;
      for (const openmp::Line &Each : Twin.Lines)
        New.Names.push_back(Each.front().Text);
    }
  }

  static openmp::WordSet wordsEndedBy(openmp::Directive End) {
    return End.Words.reset(unsigned(Word::End));
  }

  void visitEnd(const openmp::Directive &D) {
    const auto Found = find_if(reverse(Stack), [&](const Open &O) {
      return O.Words == wordsEndedBy(D);
    });
    if (Found == Stack.rend()) {
      // Flang says what is wrong with it, if anything is.
      Edits[Here].Keeps = Here > OpenAccLast && !Failed;
      return;
    }
    Edits[Here].Keeps = Found->IsKept;
    writeEnds(*Found, Edits[Here].Before);
    Stack.erase(std::prev(Found.base()), Stack.end());
  }

  void writeEnds(const Open &O, std::vector<Piece> &To) const {
    const bool IsAfter = !Lines[Here].IsDirective;
    for (const char *Name : reverse(O.Names))
      To.push_back({Lines[Here].Text, (Twine(IsAfter ? "\n" : "") + Sentinel +
                                       " end " + Name + (IsAfter ? "" : "\n"))
                                          .str()});
  }

  void fail(const openmp::Fault &Found) {
    Text.report(Found.Place, Found.Message, /*IsError=*/true);
    Failed = true;
  }

  void write(const openmp::Respelling &Twin) {
    if (Twin.Refused)
      fail(*Twin.Refused);
    std::vector<Piece> &To = Edits[Here].Before;
    for (const openmp::Line &Each : Twin.Lines) {
      To.push_back({Lines[Here].Text, (Sentinel + " ").str()});
      for (const auto &[Place, New] : Each)
        To.push_back({Place, New ? New : ""});
      To.push_back({Lines[Here].Text, "\n"});
    }
  }

  const openmp::Mode How{Offloads, IgnoresOpenAcc, IsUnified};
  const Regex ComputeConstruct{"^(parallel|kernels|serial)"};
  const Regex CombinedConstruct{"^(parallel|kernels|serial) *loop"};
  const Regex EndOfCompute{"^end *(parallel|kernels|serial)"};
  const Regex Atomic{"^atomic"};

  Source &Text;
  std::vector<Line> Lines;
  std::vector<Edit> Edits;
  std::vector<Open> Stack;
  /// A `target` that goes with the `teams` on the next line.
  std::optional<openmp::Directive> Target;
  /// The last line of the OpenACC compute construct that began last.
  int OpenAccLast = -1;
  int Here = 0;
  bool HasWarned = false;
  bool Failed = false;
};

} // namespace

void warnOfTargetOnHost(Source &Text) {
  for (const StringRef Row : directiveLines(Text.Text, {OpenMpSentinel}))
    if (Row.drop_front(OpenMpSentinel.size()).ltrim().starts_with("target"))
      return Text.report(Row, openmp::RunsOnHost.str(), /*IsError=*/false);
}

bool needsRespelling(std::string_view Source) {
  const StringRef Text = Source;
  const bool HasOpenAcc = !directiveLines(Text).empty();
  return (IgnoresOpenAcc && HasOpenAcc) ||
         any_of(directiveLines(Text, {OpenMpSentinel}), [&](StringRef Row) {
           return HasOpenAcc || Row.contains("target") ||
                  Row.contains("requires");
         });
}

std::optional<std::vector<Piece>>
respellOpenMp(Source &Text, const std::vector<Statement> &Statements) {
  return Respeller(Text, Statements).run();
}

} // namespace gangway::fortran
