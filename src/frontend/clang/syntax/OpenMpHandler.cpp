#include "frontend/clang/syntax/OpenMpHandler.h"

#include "frontend/clang/syntax/ClauseParser.h"
#include "frontend/clang/syntax/Scan.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstring>

using namespace clang;

namespace gangway {

using openmp::Scope;
using openmp::Word;

/// A line as tokens, and as the text that `openmp::parse` reads.
struct OpenMpHandler::Pragma {
  Pragma(TokenRange Line, SourceLocation Loc, Pragma *Outer,
         const Preprocessor &PP)
      : Line(Line), Loc(Loc), Outer(Outer) {
    for (const Token &Tok : Line.drop_back()) {
      Starts.push_back(Text.size());
      Text += (Tok.isAnnotation() ? "_Pragma" : PP.getSpelling(Tok)) + " ";
    }
    D = openmp::parse(Text, /*Fortran=*/false);
  }

  /// The tokens of a part of `Text`, or of that of a pragma around this one. If
  /// there are none, the range starts at the next.
  [[nodiscard]] TokenRange tokensOf(StringRef Part) const {
    if (Outer && (std::less()(Part.data(), Text.data()) ||
                  std::less()(Text.data() + Text.size(), Part.data())))
      return Outer->tokensOf(Part);
    const auto Position = [&](const char *At) {
      return llvm::lower_bound(Starts, size_t(At - Text.data())) -
             Starts.begin();
    };
    return Line.slice(Position(Part.begin()),
                      Position(Part.end()) - Position(Part.begin()));
  }

  [[nodiscard]] SourceLocation locate(StringRef Part) const {
    return tokensOf(Part).data()->getLocation();
  }

  TokenRange Line;
  SourceLocation Loc;
  Pragma *Outer;
  std::string Text;
  std::vector<size_t> Starts;
  openmp::Directive D;
  Scope Inside = Scope::Host;
  /// What has been read of its statement.
  const Tokens *Statement = nullptr;
  /// Of a `target` that has gone into its `teams`: the braces between them.
  std::optional<size_t> BracesToTeams;
};

namespace {

class TargetWatcher final : public PPCallbacks {
public:
  explicit TargetWatcher(Preprocessor &PP)
      : Sources(PP.getSourceManager()), Report(PP.getDiagnostics()) {}

  void PragmaDirective(SourceLocation Loc,
                       PragmaIntroducerKind /*Introducer*/) override {
    if (HasRemarked || Sources.isInSystemHeader(Loc))
      return;
    const char *Start = Sources.getCharacterData(Loc);
    HasRemarked = Target.match({Start, std::strcspn(Start, "\n")});
    if (HasRemarked)
      Report.remark(Loc, openmp::RunsOnHost);
  }

private:
  const llvm::Regex Target{
      "^[#_[:blank:]]*[Pp]ragma[(\"[:blank:]]+omp +target"};
  const SourceManager &Sources;
  Reporter Report;
  bool HasRemarked = false;
};

} // namespace

void watchForTargetOnHost(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<TargetWatcher>(PP));
}

void OpenMpHandler::watch(const Token &Tok) {
  if (Tok.isOneOf(tok::l_square, tok::r_square) && Tok.is(Acc.Previous))
    Inside = Tok.is(tok::l_square) ? Attribute::Any : Attribute::None;
  else if (Inside == Attribute::Any && wordOf(Tok) == "omp")
    Inside = Attribute::OpenMp;
  else if (Inside >= Attribute::OpenMp && wordOf(Tok) == "directive")
    Inside = Attribute::Directive;
  else if (Inside == Attribute::Directive && Tok.isNot(tok::l_paren)) {
    Inside = Attribute::OpenMp;
    if (wordOf(Tok) == "target")
      Report.error(Tok.getLocation(),
                   "OpenMP's 'target' is not supported in an "
                   "attribute; write '#pragma omp target'");
  }
}

void OpenMpHandler::handleLine(TokenRange Line, SourceLocation Loc) {
  Pragma P(Line, Loc, Open, PP);
  if (P.D.has(Word::Atomic) ? Acc.Met.InAtomic : Acc.Met.InCompute)
    return;
  const bool InRegion =
      Acc.Met.InCompute || (Open && Open->Inside != Scope::Host);
  if (!openmp::isForHost(P.D, InRegion, How))
    return offload(P);
  if (P.D.movesData() && !std::exchange(HasRemarked, true))
    Report.remark(P.Loc, openmp::MovesNothing);
  leaveToClang(P);
}

void OpenMpHandler::leaveToClang(const Pragma &P) {
  TokenReader In(PP, Acc.Previous);
  Acc.Met.Expanded.reset();
  if (openmp::givesWay(P.D))
    In.peek();
  TokenWriter Out(PP, P.Loc);
  if (Acc.Met.Expanded.value_or(DirectiveKind::Loop) > DirectiveKind::Serial)
    Out.token(tok::annot_pragma_openmp)
        .append(P.Line.drop_back())
        .at(P.Line.back().getLocation())
        .token(tok::annot_pragma_openmp_end);
  // Clang takes this newer name of `to` only with a flag.
  for (const openmp::Clause &C : P.D.Clauses)
    if (P.D.declaresTarget() && C.Name == "enter" &&
        PP.getLangOpts().OpenMP < 52)
      Out.written()[1 + (P.tokensOf(C.Name).data() - P.Line.data())]
          .setIdentifierInfo(PP.getIdentifierInfo("to"));
  Out.append(In.ahead()).enter();
}

void OpenMpHandler::offload(Pragma &P) {
  Scope Around = Open ? Open->Inside : Scope::Host;
  const auto IsBrace = [](const Token &Tok) { return Tok.is(tok::l_brace); };
  if (Open && openmp::combines(Open->D, P.D) && !Open->BracesToTeams &&
      llvm::all_of(*Open->Statement, IsBrace)) {
    Open->BracesToTeams = Open->Statement->size();
    P.D = openmp::combine(Open->D, P.D);
    Around = Open->Outer ? Open->Outer->Inside : Scope::Host;
  }
  const openmp::Respelling Twin = openmp::respell(P.D, Around, How);
  P.Inside = Twin.Inside;
  if (!openmp::standsAlone(P.D) && !readStatement(P))
    return;
  if (Twin.Refused)
    Report.error(P.locate(Twin.Refused->Place), Twin.Refused->Message);
  else
    expand(P, Twin);
  Acc.Met.Expanded.reset();
}

/// Handles the pragmas in the statement, and puts it back. Gives whether `P` is
/// still needed.
bool OpenMpHandler::readStatement(Pragma &P) {
  const llvm::SaveAndRestore Nested(Open, &P);
  // It stands as the body of `if (...)` does.
  const llvm::SaveAndRestore Before(Acc.Previous, tok::r_paren);
  TokenReader In(PP, Acc.Previous);
  P.Statement = &In.taken();
  Acc.Met.Expanded.reset();
  In.peek();
  const std::optional<DirectiveKind> Next = Acc.Met.Expanded;
  takeStatement(In, /*IsCompute=*/false, Report);
  TokenWriter(PP, P.Loc).append(In.taken()).append(In.ahead()).enter();
  Acc.Met.Expanded = Next;
  if (Next && (P.D.has(Word::Atomic)
                   ? Next == DirectiveKind::Atomic
                   : Next <= DirectiveKind::Serial && openmp::givesWay(P.D)))
    return false;
  if (!P.BracesToTeams)
    return true;
  TokenRange Rest = TokenRange(In.taken()).drop_front(*P.BracesToTeams);
  if (!Report.hasErrors() && Rest.front().is(tok::l_brace)) {
    std::ignore = takeBracketed(Rest);
    if (Rest.size() != *P.BracesToTeams)
      Report.error(P.Loc, "'teams' must be all that its 'target' holds");
  }
  return false;
}

void OpenMpHandler::expand(const Pragma &P, const openmp::Respelling &Twin) {
  // Each goes in front of the tokens that the one before has left.
  for (const openmp::Line &Each : llvm::reverse(Twin.Lines)) {
    TokenWriter Line(PP, P.Loc);
    for (const auto &[Place, Text] : Each)
      if (Text)
        Line.at(P.locate(Place)).code(Text);
      else
        Line.append(P.tokensOf(Place));
    const llvm::SaveAndRestore Before(Acc.Previous);
    Acc.expand(Line.append(P.Line.back()).written(), P.Loc);
  }
}

} // namespace gangway
