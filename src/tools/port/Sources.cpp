#include "tools/port/Sources.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// What follows `acc` or `omp` on the line, in lower case. Nothing if it is no
/// such directive.
std::optional<std::string> directiveOn(StringRef Line, StringRef Of = "acc") {
  static const Regex Sentinel(
      "^([[:space:]]*(#[[:space:]]*pragma[[:space:]]+|!\\$)|[c*]\\$)(...)(.*)",
      Regex::IgnoreCase);
  SmallVector<StringRef> Parts;
  if (!Line.contains_insensitive(Of) || !Sentinel.match(Line, &Parts) ||
      !Parts[3].equals_insensitive(Of))
    return std::nullopt;
  return Parts[4].trim().lower();
}

} // namespace

Sources::Sources(const Program &P, std::string Copy,
                 const std::string &Original)
    : Folder(std::move(Copy)), P(P) {
  const auto Read = [&](const std::string &File) {
    if (!StringRef(File).starts_with(Folder + "/") || Files.contains(File))
      return;
    std::vector<std::string> &Lines = Files[File];
    const auto Text = MemoryBuffer::getFile(File);
    // A file that the build has made would be made again without its patch.
    if (const auto Users =
            MemoryBuffer::getFile(Original + "/" + shorten(File));
        Text && Users && (*Text)->getBuffer() == (*Users)->getBuffer())
      for (StringRef Rest = (*Text)->getBuffer(); !Rest.empty();
           Rest = Rest.substr(Lines.back().size()))
        Lines.emplace_back(Rest.take_front(Rest.split('\n').first.size() + 1));
  };
  for (const Function *F : P.BottomUp)
    Read(F->File);
  for (const outline::Unit &U : P.Units)
    for (const outline::Prototype &Each : U.Prototypes)
      Read(Each.File);
}

ArrayRef<std::string> Sources::linesOf(const std::string &File) const {
  const auto Found = Files.find(File);
  return Found == Files.end() ? ArrayRef<std::string>()
                              : ArrayRef(Found->second);
}

std::string Sources::shorten(StringRef File) const {
  File.consume_front(Folder + "/");
  return File.str();
}

std::string Sources::placeOf(const Node &Statement) const {
  return shorten(P.functionOf(Statement).File) + ":" +
         std::to_string(Statement.Line);
}

bool Sources::isInList(const Node &Statement) const {
  const Node *Parent = P.parentOf(Statement);
  return Parent && Parent->What == Kind::Block;
}

bool Sources::canPrefix(const Node &Statement) const {
  const Function &F = P.functionOf(Statement);
  const ArrayRef<std::string> Lines = linesOf(F.File);
  if (Statement.Column == 0 || Statement.Line > Lines.size() || F.IsShared)
    return false;
  // A jump to a Fortran label would pass the line above.
  if (F.isFortran() && isInList(Statement) &&
      &Statement != P.parentOf(Statement)->Parts.data() &&
      P.isEntered(*(&Statement - 1)))
    return false;
  return StringRef(Lines[Statement.Line - 1])
      .take_front(Statement.Column - 1)
      .ltrim(F.isFortran() ? " \t0123456789" : " \t")
      .empty();
}

bool Sources::hasRoomBefore(const Node &Statement) const {
  // C's `data` construct would take the directive for its statement.
  const Function &F = P.functionOf(Statement);
  return canPrefix(Statement) && isInList(Statement) &&
         (F.isFortran() || !hasDirective(F.File, Statement.Line - 1,
                                         Statement.Line - 1, "data")) &&
         (&Statement == P.parentOf(Statement)->Parts.data() ||
          !P.isEntered(*(&Statement - 1)));
}

bool Sources::hasRoomAfter(const Node &Statement) const {
  const Function &F = P.functionOf(Statement);
  const ArrayRef<std::string> Lines = linesOf(F.File);
  if (Statement.Column == 0 || Statement.EndLine > Lines.size() || F.IsShared ||
      !isInList(Statement))
    return false;
  // Fortran's loops may end at one label, which is then a part of them all.
  if (const Node *Around = P.parentOf(*P.parentOf(Statement));
      Around && Around->EndLine == Statement.EndLine)
    return false;
  const StringRef Rest = StringRef(Lines[Statement.EndLine - 1])
                             .substr(Statement.EndColumn)
                             .trim();
  if (F.isFortran())
    return Rest.starts_with("!") || !Rest.rtrim(';').contains(';');
  return Rest.empty() || Rest.starts_with("//") ||
         (Rest.starts_with("/*") && Rest.find("*/") + 2 == Rest.size());
}

unsigned Sources::firstLineOf(const Node &Statement) const {
  static const Regex Hint("^[[:space:]]*#[[:space:]]*pragma[[:space:]]+GCC"
                          "[[:space:]]+(unroll|ivdep|novector)");
  const ArrayRef<std::string> Lines = linesOf(P.functionOf(Statement).File);
  unsigned First = Statement.Line;
  while (First > 1 && First <= Lines.size() && Hint.match(Lines[First - 2]))
    --First;
  return First;
}

bool Sources::isOffloaded(const Node &Statement) const {
  const Function &F = P.functionOf(Statement);
  const ArrayRef<std::string> Lines = linesOf(F.File);
  if (Statement.Column == 0 || Statement.Line > Lines.size() ||
      !P.parentOf(Statement))
    return false;
  // The last line of the statement before, or the first of the one around.
  unsigned Previous = 0;
  for (const Node *At = &Statement; P.parentOf(*At) && !Previous;
       At = P.parentOf(*At)) {
    Previous = P.parentOf(*At)->Line;
    for (const Node &Each : P.parentOf(*At)->Parts)
      if (&Each < At)
        Previous = std::max(Previous, Each.EndLine);
  }
  // Only in Fortran does a construct reach over several statements.
  const unsigned Top = F.isFortran() ? F.FirstLine : Previous;
  for (unsigned Line = Statement.Line - 1; Line > Top; --Line) {
    const std::optional<std::string> Text = directiveOn(Lines[Line - 1]);
    StringRef Words = Text ? StringRef(*Text) : "";
    const bool Ends = Words.consume_front("end");
    Words = Words.ltrim();
    if (Words.consume_front("parallel") || Words.consume_front("kernels") ||
        Words.consume_front("serial"))
      return !Ends && (Line > Previous || !Words.ltrim().starts_with("loop"));
  }
  return false;
}

bool Sources::hasDirective(const std::string &File, unsigned First,
                           unsigned Last, StringRef Name) const {
  const ArrayRef<std::string> Lines = linesOf(File);
  for (unsigned Line = std::max(First, 1U);
       Line <= Last && Line <= Lines.size(); ++Line)
    if (const std::optional<std::string> Text = directiveOn(Lines[Line - 1]);
        Text && StringRef(*Text).starts_with(Name))
      return true;
  return false;
}

bool Sources::hasOpenMp() const {
  return any_of(make_second_range(Files), [](ArrayRef<std::string> Lines) {
    return any_of(Lines, [](StringRef Line) {
      return directiveOn(Line, "omp").has_value();
    });
  });
}

} // namespace gangway::port
