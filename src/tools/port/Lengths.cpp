#include "tools/port/Lengths.h"

#include "tools/port/Renamer.h"
#include "tools/port/Shapes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// A constant table of sizes may stand for `sizeof`.
void lookUpSizes(Node &N) {
  for (Node &Part : N.Parts)
    lookUpSizes(Part);
  if (N.What != Kind::Element || !bare(N.Parts[1]).has(outline::IsConstant))
    return;
  SmallVector<StringRef> Values;
  SplitString(N.Text, Values);
  const size_t At = bare(N.Parts[1]).Value;
  if (int64_t Size = 0; At < Values.size() && to_integer(Values[At], Size))
    N = {Kind::SizeOf, itostr(Size) + "UL", "", {}, Size};
}

/// The count for one subscript of an array that `F` calls `Name`.
Node inElements(const Effects &E, const Function &F, const Path &Array,
                const std::string &Name, size_t Level, Length Given) {
  if (Given.IsInBytes)
    lookUpSizes(Given.Count);
  // A row's stride may have been counted in bytes, through a cast.
  const auto IsSizeOf = [](const Node &N) { return N.What == Kind::SizeOf; };
  if (!Given.IsInBytes && (Level == 0 || !without(Given.Count, IsSizeOf)))
    return Given.Count;
  const Variable &Last = Array.last();
  const auto IsElementSize = [&](const Node &N) {
    if (std::string Text = N.Text; IsSizeOf(N) && N.Value == 0) {
      std::erase_if(Text, [](char C) { return StringRef("() ").contains(C); });
      return Text == "sizeof" + std::string(Level + 1, '*') + Name;
    }
    return IsSizeOf(N) && N.Value == Last.Bytes[Level + Array.trailingStars()];
  };
  Node Expanded = Given.Count;
  expandLocals(E, F, Expanded);
  for (const Node &Bytes : {Given.Count, Expanded})
    if (const std::optional<Node> Count = without(Bytes, IsElementSize))
      return *Count;
  return operation(
      "/",
      {enclosed(Given.Count),
       {Kind::SizeOf, "sizeof(" + std::string(Level + 1, '*') + Name + ")"}});
}

/// For a C pointer that is called `Name` at that place.
std::optional<Section> spellSection(const Effects &E, const Path &Array,
                                    const std::string &Name, const Position &At,
                                    const Shape &Found) {
  const Function &F = At.In;
  Section Result{Name, ""};
  const auto Spell = [&](Node N) {
    std::optional<std::string> Text = spell(E.P, bare(N), At);
    expandLocals(E, F, N);
    return Text ? Text : spell(E.P, bare(N), At);
  };
  for (size_t Level = 0; Level < Array.depth(); ++Level) {
    const std::map<size_t, Length> &Known = Found.Lengths;
    const bool IsRagged =
        Level == 1 && !Known.contains(1) && Known.contains(AllRows);
    if (IsRagged)
      Result.Table = std::exchange(Result.Text, Name + "[0:1]");
    const auto Given = Known.find(IsRagged ? AllRows : Level);
    const std::optional<std::string> Text = Spell(inElements(
        E, F, Array, Name, Level,
        Given != Known.end()
            ? Given->second
            : Length{Array.last().Lengths[Level + Array.trailingStars()]}));
    if (!Text)
      return std::nullopt;
    Result.Text += "[0:" + *Text + "]";
  }
  SmallVector<std::string> Conditions;
  for (const Node &Each : Found.Conditions) {
    const std::optional<std::string> Text = Spell(Each);
    if (!Text)
      return std::nullopt;
    Conditions.push_back(Found.Conditions.size() == 1 ? *Text
                                                      : "(" + *Text + ")");
  }
  Result.Condition = join(Conditions, " && ");
  Result.IsUnset = !Found.IsZeroed;
  return Result;
}

} // namespace

std::optional<Section> sectionOf(const Effects &E, const Path &Array,
                                 const Node &Statement, bool After) {
  const Position At{E.P.functionOf(Statement),
                    After ? Statement.EndLine : Statement.Line};
  const std::optional<std::string> Name = spell(E.P, expressionFor(Array), At);
  if (!Name || Array.last().has(outline::IsAssumedSize))
    return std::nullopt;
  if (Array.depth() == 0)
    return Section{*Name, "", /*IsUnset=*/true};
  if (Array.last().has(outline::IsVector))
    return Section{*Name + "[0:" + *Name + ".size()]", ""};
  for (const bool UsesCopies : {false, true})
    if (const std::optional<Shape> Found =
            findShape(E, Array, Statement, After, UsesCopies))
      if (std::optional<Section> Whole =
              spellSection(E, Array, *Name, At, *Found))
        return Whole;
  // The block that holds a table's rows can also be named by the first of them.
  for (const Alias &Each : E.of(At.In).Aliases)
    if (Each.Target.To == Array && Array.depth() == 1 &&
        Each.Pointer.depth() == 2)
      if (std::optional<Section> Rows =
              sectionOf(E, Each.Pointer, Statement, After);
          Rows && !Rows->Table.empty())
        return Rows;
  return std::nullopt;
}

} // namespace gangway::port
