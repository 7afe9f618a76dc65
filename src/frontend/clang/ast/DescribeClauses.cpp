#include "frontend/clang/ast/DescribeItem.h"
#include "frontend/clang/ast/Steps.h"

using namespace clang;

namespace gangway {
namespace {

bool describeCollapse(Construct &C, Clause &Collapse, Reporter &Report) {
  const SourceLocation Loc = C.written(Collapse.Arguments[0])->getBeginLoc();
  const Expr *Value = integerOf(C, Collapse.Arguments[0], "a count", Report);
  if (!Value)
    return false;
  const int64_t Count = constantOf(Value).value_or(0);
  if (Count < 1 || Count > INT_MAX)
    return Report.error(Loc, "'collapse' needs a positive constant: the number "
                             "of loops that it joins");
  Collapse.Count = unsigned(Count);
  Collapse.Arguments.clear();
  return true;
}

bool describeArguments(Construct &C, Clause &In, Reporter &Report) {
  if (In.Kind == ClauseKind::Collapse)
    return describeCollapse(C, In, Report);
  const bool IsSize =
      In.Kind >= ClauseKind::NumGangs && In.Kind <= ClauseKind::Tile;
  for (Operand &Argument : In.Arguments) {
    if (Argument == NoOperand)
      continue;
    const std::string What = "the value of '" + spelling(In.Kind).str() + "'";
    Expr *Value = integerOf(C, Argument, What, Report);
    if (!Value)
      return false;
    if (IsSize && constantOf(Value).value_or(1) < 1)
      return Report.error(C.written(Argument)->getBeginLoc(),
                          What + " must be positive");
    Argument = C.add(Value);
  }
  if (In.Kind == ClauseKind::DeviceType)
    for (; In.Count != 0; In.Count &= In.Count - 1)
      In.Arguments.push_back(
          C.add(C.Build.integer(int64_t{llvm::countr_zero(In.Count)})));
  return true;
}

/// A reduction on a struct is one on each of its members.
void appendMembers(Construct &C, const Item &I, std::vector<Item> &To) {
  Expr *Whole = C.written(I.Base);
  if (!I.Dimensions.empty() || !Whole->isLValue() ||
      !isPlainStruct(Whole->getType())) {
    To.push_back(I);
    return;
  }
  for (FieldDecl *Field : Whole->getType()->getAsRecordDecl()->fields()) {
    Item Part = I;
    Part.Text += "." + Field->getNameAsString();
    Part.Base = C.addWritten(MemberExpr::CreateImplicit(
        C.S.getASTContext(), Whole, /*IsArrow=*/false, Field,
        Field->getType().withCVRQualifiers(Whole->getType().getCVRQualifiers()),
        VK_LValue, Field->isBitField() ? OK_BitField : OK_Ordinary));
    appendMembers(C, Part, To);
  }
}

/// Gives each item of a reduction a clause, so that its operator can change.
void splitReductions(Construct &C) {
  std::vector<Clause> Split;
  for (const Clause &In : C.D.Clauses) {
    if (In.Kind != ClauseKind::Reduction) {
      Split.push_back(In);
      continue;
    }
    std::vector<Item> Items;
    for (const Item &I : In.Items)
      appendMembers(C, I, Items);
    for (const Item &I : Items)
      Split.emplace_back(In).Items = {I};
  }
  C.D.Clauses = std::move(Split);
}

} // namespace

bool describeClauses(Construct &C, Reporter &Report) {
  splitReductions(C);
  bool Valid = true;
  for (Clause &In : C.D.Clauses) {
    Valid &= describeArguments(C, In, Report);
    for (Item &I : In.Items) {
      const QualType Element = describeItem(C, In, I, Report);
      if (Element.isNull())
        Valid = false;
      else if (In.Kind == ClauseKind::Private ||
               In.Kind == ClauseKind::FirstPrivate)
        describeLifetime(C, In.Kind, I, Element);
      // A sum of `bool`s stays true, where one of bytes would go on to 2.
      else if (In.Kind == ClauseKind::Reduction && In.Op == ReductionOp::Add &&
               Element->isBooleanType())
        In.Op = ReductionOp::Or;
    }
  }
  return Valid;
}

} // namespace gangway
