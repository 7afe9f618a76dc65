#include "tools/port/Patch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace gangway::port {
namespace {

constexpr size_t Width = 100;
constexpr size_t FixedFormWidth = 72;
constexpr size_t DiffContext = 3;
constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

struct Style {
  bool IsFortran;
  bool IsFixedForm;
  /// The line whose indentation and line end it takes.
  StringRef Model;
};

std::vector<std::string> wrapLines(StringRef Text, bool IsComment,
                                   const Style &As) {
  const std::string End = As.Model.ends_with("\r\n") ? "\r\n" : "\n";
  std::string Indent = As.Model
                           .take_front(As.Model.find_first_not_of(
                               As.IsFortran ? " \t0123456789" : " \t"))
                           .str();
  std::ranges::replace_if(Indent, isDigit, ' ');
  if (As.IsFixedForm || Indent.size() > Width / 2)
    Indent.clear();
  if (IsComment)
    return {Indent + (As.IsFortran ? "! " + Text : "/* " + Text + " */").str() +
            End};
  std::vector<std::string> Lines = {Indent +
                                    (As.IsFortran ? "!$acc" : "#pragma acc")};
  const size_t Room = As.IsFixedForm ? FixedFormWidth : Width - 2;
  for (const StringRef Word : split(Text, ' ')) {
    if (Lines.back().size() + 1 + Word.size() > Room) {
      Lines.back() += (As.IsFixedForm ? "" : As.IsFortran ? " &" : " \\") + End;
      Lines.push_back(Indent + (As.IsFixedForm ? "!$acc&"
                                : As.IsFortran ? "!$acc  "
                                               : "   "));
    }
    Lines.back() += " " + Word.str();
  }
  Lines.back() += End;
  return Lines;
}

/// The last line of the declaration that has reached `Line`.
unsigned endOfDeclaration(ArrayRef<std::string> Lines, unsigned Line,
                          const outline::Unit &In) {
  const auto GoesOn = [&] {
    const StringRef Here = Lines[Line - 1];
    const StringRef Next = Lines[Line];
    if (In.IsFixedForm)
      return Next.starts_with("     ") &&
             !Next.substr(5, 1).trim(" 0\r\n").empty();
    return In.IsFortran ? Here.split('!').first.rtrim().ends_with("&") ||
                              Here.split('!').first.trim().empty()
                        : !Here.contains(';');
  };
  while (Line < Lines.size() && GoesOn())
    ++Line;
  return Line;
}

void appendHunk(const PatchedFile &File, size_t First, size_t End,
                std::string &To) {
  const ArrayRef<Origin> Origins =
      ArrayRef(File.Origins).slice(First, End - First);
  To += formatv(
      "@@ -{0},{1} +{2},{3} @@\n", Origins.front().Line,
      count_if(Origins, [](const Origin &Each) { return !Each.IsAdded; }),
      First + 1, Origins.size());
  const auto Append = [&](const Twine &Line) {
    To += Line.str();
    if (!To.ends_with('\n'))
      To += "\n\\ No newline at end of file\n";
  };
  for (size_t At = First; At < End; ++At) {
    const Origin &From = File.Origins[At];
    const bool HasLostMark = !From.IsAdded && From.Line == 1 && At != 0 &&
                             File.Lines[0].starts_with(ByteOrderMark);
    if (HasLostMark)
      Append("-" + ByteOrderMark + File.Lines[At]);
    Append((From.IsAdded || HasLostMark ? "+" : " ") + File.Lines[At]);
  }
}

} // namespace

Directive &Directive::add(const std::string &Clause, const std::string &Item) {
  auto Known =
      find_if(Clauses, [&](const auto &Each) { return Each.first == Clause; });
  if (Known == Clauses.end())
    Known = Clauses.emplace(Known, Clause, std::vector<std::string>());
  if (!Item.empty() && !is_contained(Known->second, Item))
    Known->second.push_back(Item);
  return *this;
}

std::string Directive::text() const {
  std::string All;
  for (const auto &[Clause, Items] : Clauses)
    // A clause such as `reduction(+:` has opened its list.
    All += " " + Clause +
           (Items.empty()
                ? ""
                : (Clause.ends_with(':') ? "" : "(") + join(Items, ", ") + ")");
  return All;
}

bool Patch::has(const Node &Statement, Slot Where) const {
  const auto Next = Added.lower_bound({&Statement, Where, ""});
  return Next != Added.end() && Next->first.Statement == &Statement &&
         Next->first.Where == Where;
}

void Patch::joinKernels(const Node &First, const Node &Second) {
  const auto End = Added.find({&First, Slot::EndConstruct, "end kernels"});
  const auto Start = Added.find({&Second, Slot::Construct, "kernels"});
  const auto Earlier = Added.find({&First, Slot::Construct, "kernels"});
  // A line between them, such as an `#if`, may hold what the build has left
  // out.
  if (End == Added.end() || Start == Added.end() || Earlier == Added.end() ||
      Second.Line != First.EndLine + 1 ||
      Earlier->second.text() != Start->second.text() ||
      has(First, Slot::After) || has(First, Slot::Exit) ||
      has(Second, Slot::Enter) || has(Second, Slot::Before))
    return;
  Added.erase(End);
  Added.erase(Start);
}

bool Patch::addRoutine(const Function &F, const std::string &Level) {
  bool IsPlaced = false;
  for (const outline::Unit &U : P->Units)
    for (const outline::Prototype &Each : U.Prototypes) {
      if (Each.Id != F.Id)
        continue;
      if (Each.Line > Text->linesOf(Each.File).size())
        return false;
      IsPlaced = true;
      if (!Text->hasDirective(Each.File,
                              U.IsFortran ? F.FirstLine : Each.Line - 1,
                              Each.Line, "routine"))
        Declarations.push_back({Each.File, Each.Line, Each.Line,
                                "routine " + Level, U.IsFortran,
                                U.IsFixedForm});
    }
  // A lambda needs none, nor does a method that its class defines.
  return IsPlaced || !F.isFortran();
}

bool Patch::addDeclare(const Variable &Global) {
  const bool IsEmpty =
      Global.has(outline::IsAllocatable) || Global.has(outline::IsPointer);
  bool IsPlaced = false;
  for (const outline::Unit &U : P->Units)
    for (const outline::Prototype &Each : U.Prototypes) {
      if (Each.Id != Global.Id)
        continue;
      const ArrayRef<std::string> Lines = Text->linesOf(Each.File);
      if (Each.Line > Lines.size())
        return false;
      IsPlaced = true;
      Declarations.push_back(
          {Each.File, endOfDeclaration(Lines, Each.Line, U) + 1, Each.Line,
           formatv("declare {0}({1})", IsEmpty ? "create" : "copyin",
                   Global.Name),
           U.IsFortran, U.IsFixedForm});
    }
  return IsPlaced;
}

std::map<std::string, PatchedFile> Patch::files() const {
  struct Insertion {
    /// The line that it precedes; 0, 1 or 2 for what ends a statement, stands
    /// alone or starts one; and then how the directives nest.
    std::tuple<unsigned, int, int64_t, Slot, int64_t> Order;
    std::vector<std::string> Lines;
    const Node *Statement;
  };
  std::map<std::string, std::vector<Insertion>> ByFile;
  for (const Standalone &Each :
       std::set(Declarations.begin(), Declarations.end()))
    ByFile[Each.File].push_back(
        {{Each.Line, 1, 0, Slot::Enter, 0},
         wrapLines(Each.Text, false,
                   {Each.IsFortran, Each.IsFixedForm,
                    Text->linesOf(Each.File)[Each.Model - 1]}),
         nullptr});
  for (const auto &[Place, Clauses] : Added) {
    const Node &S = *Place.Statement;
    const Function &F = P->functionOf(S);
    const int64_t Order = P->orderOf(S);
    const auto Span = static_cast<int64_t>(Place.Span);
    const std::string Condition =
        Place.Condition.empty() ? "" : " if(" + Place.Condition + ")";
    // What ends an inner statement comes first, and what starts one comes last.
    ByFile[F.File].push_back(
        {Place.Where >= Slot::EndConstruct
             ? std::tuple(S.EndLine + 1, 0, -Order, Place.Where, Span)
             : std::tuple(Text->firstLineOf(S), 2, Order, Place.Where, -Span),
         wrapLines(Place.Name + Clauses.text() + Condition,
                   Place.Where == Slot::Comment,
                   {F.isFortran(), F.Unit->IsFixedForm,
                    Text->linesOf(F.File)[S.Line - 1]}),
         &S});
  }
  std::map<std::string, PatchedFile> All;
  for (auto &[File, Insertions] : ByFile) {
    std::ranges::sort(Insertions, {}, [](const Insertion &Each) {
      return std::tie(Each.Order, Each.Lines);
    });
    PatchedFile &Made = All[File];
    const ArrayRef<std::string> Lines = Text->linesOf(File);
    auto Next = Insertions.begin();
    for (unsigned Line = 1; Line <= Lines.size() + 1; ++Line) {
      for (; Next != Insertions.end() && std::get<0>(Next->Order) == Line;
           ++Next) {
        append_range(Made.Lines, Next->Lines);
        Made.Origins.resize(Made.Lines.size(), {Line, Next->Statement, true});
      }
      if (Line <= Lines.size()) {
        Made.Lines.push_back(Lines[Line - 1]);
        Made.Origins.push_back({Line});
      }
      // Compilers take the mark only at the start of a file.
      if (Line == 1 && !Lines.empty() && Lines[0].starts_with(ByteOrderMark)) {
        Made.Lines.back().erase(0, ByteOrderMark.size());
        Made.Lines.front().insert(0, ByteOrderMark);
      }
    }
  }
  return All;
}

std::string Patch::diff() const {
  std::string All;
  for (const auto &[Path, File] : files()) {
    const std::string Name = Text->shorten(Path);
    // A tab tells `patch` where a name with spaces ends.
    All += formatv("--- a/{0}{1}\n+++ b/{0}{1}\n", Name,
                   StringRef(Name).contains(' ') ? "\t" : "");
    size_t First = 0;
    size_t End = 0;
    for (const auto [At, Each] : enumerate(File.Origins)) {
      if (!Each.IsAdded)
        continue;
      if (End == 0 || At > End + DiffContext) {
        if (End != 0)
          appendHunk(File, First, End, All);
        First = At - std::min(At, DiffContext);
      }
      End = std::min(At + 1 + DiffContext, File.Lines.size());
    }
    appendHunk(File, First, End, All);
  }
  return All;
}

} // namespace gangway::port
