#include "tools/port/Vectors.h"

#include "tools/port/References.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Visits all nodes, in the order of the source.
void walk(Node &N, function_ref<void(Node &)> Visit) {
  Visit(N);
  for (Node &Part : N.Parts)
    walk(Part, Visit);
}

/// The count that a constructor gets, or null if it gets something else.
const Node *countOf(const Program &P, const Node &Value) {
  if (Value.What != Kind::Call || Value.Text != "constructor" ||
      Value.Parts.empty())
    return nullptr;
  bool IsNumber = true;
  forEachExpression(Value.Parts[0], [&](const Node &N) {
    IsNumber &=
        N.What == Kind::Name
            ? P.variable(N).Rank == 0 && !P.variable(N).has(outline::IsRecord)
            : N.What >= Kind::Literal && N.What <= Kind::Operator;
  });
  return IsNumber ? Value.Parts.data() : nullptr;
}

/// Whether only declarations lie between the two, which both are statements of
/// the block. The count then still has its value.
bool followsDeclarations(const Node &Block, const Node *First,
                         const Node *Then) {
  const auto Holds = [](const Node &S, const Node *Part) {
    return is_contained(make_pointer_range(S.Parts), Part);
  };
  for (const Node &S : ArrayRef(Block.Parts).drop_until([&](const Node &S) {
         return Holds(S, First);
       })) {
    if (S.Parts.empty() || S.Parts[0].What != Kind::Declaration)
      return false;
    if (Holds(S, Then))
      return true;
  }
  return false;
}

} // namespace

void adoptVectors(const Program &P, Node &Body) {
  struct Mentions {
    unsigned Count = 0;
    Node *Made = nullptr;
    Node *Taken = nullptr;
  };
  std::map<std::string, Mentions> Vectors;
  const auto IsVector = [&](const Node &N) {
    return N.What == Kind::Name && P.variable(N).has(outline::IsVector);
  };
  std::vector<const Node *> Blocks;
  walk(Body, [&](Node &N) {
    if (N.What == Kind::Block)
      Blocks.push_back(&N);
    if (IsVector(N))
      ++Vectors[N.Id].Count;
    else if (N.What == Kind::Assign && IsVector(N.Parts[0]))
      Vectors[N.Parts[0].Id].Made = &N;
    else if (N.What == Kind::Assign && IsVector(N.Parts[1]))
      Vectors[N.Parts[1].Id].Taken = &N;
  });
  for (const Mentions &Each : make_second_range(Vectors)) {
    const Node *Count = Each.Made ? countOf(P, Each.Made->Parts[1]) : nullptr;
    if (Each.Count == 2 && Count && Each.Taken &&
        any_of(Blocks, [&](const Node *Block) {
          return followsDeclarations(*Block, Each.Made, Each.Taken);
        }))
      Each.Taken->Parts[1] = {Kind::Call, "new[]()", "new", {*Count}};
  }
}

} // namespace gangway::port
