#include "frontend/clang/ast/Steps.h"

using namespace clang;

namespace gangway {
namespace {

bool isAtomicOperator(BinaryOperatorKind Op) {
  return Op == BO_Mul || Op == BO_Div || BinaryOperator::isAdditiveOp(Op) ||
         BinaryOperator::isShiftOp(Op) || BinaryOperator::isBitwiseOp(Op);
}

BinaryOperator *asAssignment(Stmt *Statement) {
  auto *E = dyn_cast<Expr>(Statement);
  auto *Binary =
      E ? dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts()) : nullptr;
  return Binary && Binary->getOpcode() == BO_Assign ? Binary : nullptr;
}

/// Finds the `x` of the specification's forms. Each returns null for another.
class FormMatcher {
public:
  explicit FormMatcher(const ASTContext &Context) : Context(Context) {}

  Expr *match(ClauseKind Kind, Stmt *Statement) const;

private:
  [[nodiscard]] bool same(const Expr *A, const Expr *B) const {
    return isSameExpression(A, B, Context);
  }
  Expr *update(Stmt *Statement) const;
  Expr *captureBlock(Stmt *First, Stmt *Second) const;
  [[nodiscard]] bool isOperand(const Expr *X, const Expr *Of) const;
  [[nodiscard]] bool occurs(const Expr *Wanted, const Stmt *Within) const;

  const ASTContext &Context;
};

bool FormMatcher::isOperand(const Expr *X, const Expr *Of) const {
  const auto *Binary = dyn_cast<BinaryOperator>(Of->IgnoreParenImpCasts());
  return Binary && isAtomicOperator(Binary->getOpcode()) &&
         llvm::any_of(Binary->children(), [&](const Stmt *Side) {
           return same(X, cast<Expr>(Side)) || isOperand(X, cast<Expr>(Side));
         });
}

bool FormMatcher::occurs(const Expr *Wanted, const Stmt *Within) const {
  return Within && ((isa<Expr>(Within) && same(Wanted, cast<Expr>(Within))) ||
                    llvm::any_of(Within->children(), [&](const Stmt *Child) {
                      return occurs(Wanted, Child);
                    }));
}

Expr *FormMatcher::update(Stmt *Statement) const {
  if (BinaryOperator *Assignment = asAssignment(Statement))
    return isOperand(Assignment->getLHS(), Assignment->getRHS())
               ? Assignment->getLHS()
               : nullptr;
  if (!isa<Expr>(Statement))
    return nullptr;
  Expr *E = cast<Expr>(Statement)->IgnoreParenImpCasts();
  if (auto *Step = dyn_cast<UnaryOperator>(E))
    return Step->isIncrementDecrementOp() ? Step->getSubExpr() : nullptr;
  auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  return Compound ? Compound->getLHS() : nullptr;
}

Expr *FormMatcher::captureBlock(Stmt *First, Stmt *Second) const {
  // `v = x` and then an update or a write, neither of which may use `v`.
  if (const BinaryOperator *Read = asAssignment(First)) {
    const BinaryOperator *Write = asAssignment(Second);
    Expr *X = Write ? Write->getLHS() : update(Second);
    if (X && same(X, Read->getRHS()) && !occurs(Read->getLHS(), Second) &&
        (update(Second) || !occurs(X, Write->getRHS())))
      return X;
  }
  Expr *X = update(First);
  const BinaryOperator *Read = asAssignment(Second);
  return X && Read && same(X, Read->getRHS()) ? X : nullptr;
}

Expr *FormMatcher::match(ClauseKind Kind, Stmt *Statement) const {
  if (auto *Block = dyn_cast<CompoundStmt>(Statement)) {
    if (Block->size() == 1)
      return match(Kind, Block->body_front());
    return Kind == ClauseKind::Capture && Block->size() == 2
               ? captureBlock(Block->body_front(), Block->body_back())
               : nullptr;
  }
  if (Kind == ClauseKind::Update)
    return update(Statement);
  BinaryOperator *Assignment = asAssignment(Statement);
  if (!Assignment)
    return nullptr;
  if (Kind == ClauseKind::Write)
    return Assignment->getLHS();
  if (Kind == ClauseKind::Capture)
    return update(Assignment->getRHS());
  Expr *X = Assignment->getRHS()->IgnoreParenImpCasts();
  return X->isLValue() ? X : nullptr;
}

/// Copies a statement with `*handle` for each `x`. See `LoopMarker` for why.
class Redirector {
public:
  Redirector(Construct &C, Expr *X)
      : C(C), Context(C.S.getASTContext()), X(X) {}

  Stmt *copyStatement(Stmt *Statement) {
    auto *Block = dyn_cast<CompoundStmt>(Statement);
    if (!Block)
      return copy(cast<Expr>(Statement));
    SmallVector<Stmt *> Copies;
    for (Stmt *Child : Block->body())
      Copies.push_back(copyStatement(Child));
    return CompoundStmt::Create(Context, Copies,
                                Block->getStoredFPFeaturesOrDefault(),
                                Block->getLBracLoc(), Block->getRBracLoc());
  }

private:
  Expr *copy(Expr *E) {
    if (auto *Parens = dyn_cast<ParenExpr>(E))
      return copy(Parens->getSubExpr());
    if (auto *Full = dyn_cast<ExprWithCleanups>(E))
      return ExprWithCleanups::Create(Context, copy(Full->getSubExpr()),
                                      Full->cleanupsHaveSideEffects(),
                                      Full->getObjects());
    if (auto *Cast = dyn_cast<ImplicitCastExpr>(E); Cast && Cast->path_empty())
      return ImplicitCastExpr::Create(
          Context, E->getType(), Cast->getCastKind(), copy(Cast->getSubExpr()),
          nullptr, E->getValueKind(), Cast->getFPFeatures());
    if (isSameExpression(E, X, Context))
      return C.Build.objectAt(C.Build.valueOf(C.Build.reference(C.Handle)),
                              E->getType());
    if (auto *Unary = dyn_cast<UnaryOperator>(E))
      return UnaryOperator::Create(
          Context, copy(Unary->getSubExpr()), Unary->getOpcode(), E->getType(),
          E->getValueKind(), E->getObjectKind(), E->getExprLoc(),
          Unary->canOverflow(), Unary->getFPOptionsOverride());
    auto *Binary = dyn_cast<BinaryOperator>(E);
    if (!Binary)
      return E;
    Expr *Left = copy(Binary->getLHS());
    Expr *Right = copy(Binary->getRHS());
    if (auto *Compound = dyn_cast<CompoundAssignOperator>(E))
      return CompoundAssignOperator::Create(
          Context, Left, Right, Binary->getOpcode(), E->getType(),
          E->getValueKind(), E->getObjectKind(), E->getExprLoc(),
          Binary->getFPFeatures(), Compound->getComputationLHSType(),
          Compound->getComputationResultType());
    return BinaryOperator::Create(Context, Left, Right, Binary->getOpcode(),
                                  E->getType(), E->getValueKind(),
                                  E->getObjectKind(), E->getExprLoc(),
                                  Binary->getFPFeatures());
  }

  Construct &C;
  ASTContext &Context;
  Expr *X;
};

/// The `_Complex` type that has the layout of a `std::complex`, or null.
QualType builtinComplexOf(QualType Type, const ASTContext &Context) {
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Class || !Class->isInStdNamespace() || Class->getName() != "complex")
    return {};
  const QualType Part = Class->getTemplateArgs()[0].getAsType();
  return Part->isRealFloatingType() ? Context.getComplexType(Part) : QualType();
}

/// Rewrites the operators of `std::complex` as those of `_Complex`, so that the
/// statement has one of the specification's forms.
class ComplexRewriter {
public:
  explicit ComplexRewriter(Construct &C) : C(C), Context(C.S.getASTContext()) {}

  Stmt *rewrite(Stmt *Statement) {
    if (auto *Block = dyn_cast<CompoundStmt>(Statement)) {
      SmallVector<Stmt *> Parts;
      for (Stmt *Child : Block->body())
        Parts.push_back(rewrite(Child));
      return CompoundStmt::Create(Context, Parts,
                                  Block->getStoredFPFeaturesOrDefault(),
                                  Block->getLBracLoc(), Block->getRBracLoc());
    }
    auto *E = dyn_cast<Expr>(Statement);
    Expr *Builtin = E ? operation(E) : nullptr;
    return Builtin ? ExprWithCleanups::Create(Context, Builtin, false, {})
                   : Statement;
  }

private:
  /// Null if it is none of the class's arithmetic or assignments.
  Expr *operation(Expr *E) {
    auto *Call = dyn_cast<CXXOperatorCallExpr>(
        E->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit());
    if (!Call || !Call->isInfixBinaryOp() ||
        builtinComplexOf(Call->getType(), Context).isNull())
      return nullptr;
    Expr *Left = operand(Call->getArg(0));
    Expr *Right = operand(Call->getArg(1));
    const auto IsNumber = [](const Expr *Side) {
      return Side->getType()->isArithmeticType();
    };
    if (!IsNumber(Left) || !IsNumber(Right))
      return nullptr;
    const ExprResult Result = C.S.CreateBuiltinBinOp(
        Call->getOperatorLoc(),
        BinaryOperator::getOverloadedOpcode(Call->getOperator()), Left, Right);
    return Result.isUsable() ? Result.get() : nullptr;
  }

  Expr *operand(Expr *E) {
    if (Expr *Builtin = operation(E))
      return Builtin;
    const QualType Type = builtinComplexOf(E->getType(), Context);
    if (Type.isNull())
      return E;
    if (!E->isLValue())
      E = new (Context) MaterializeTemporaryExpr(
          E->getType(),
          isa<MaterializeTemporaryExpr>(E)
              ? cast<MaterializeTemporaryExpr>(E)->getSubExpr()
              : E,
          /*BoundToLvalueReference=*/true);
    // A `const` that only the operator's parameter adds would hide `x = x + y`.
    if (auto *Cast = dyn_cast<ImplicitCastExpr>(E);
        Cast && Cast->getCastKind() == CK_NoOp)
      E = Cast->getSubExpr();
    return C.Build.objectAt(C.Build.addressOf(E), Type);
  }

  Construct &C;
  ASTContext &Context;
};

StringRef formsOf(ClauseKind Kind) {
  switch (Kind) {
  case ClauseKind::Read:
    return "'v = x;'";
  case ClauseKind::Write:
    return "'x = expression;'";
  case ClauseKind::Update:
    return "'x++;', 'x += expression;' or 'x = x + expression;'";
  default:
    return "'v = x++;', 'v = x += expression;' or '{ v = x; x += expression; "
           "}'";
  }
}

} // namespace

bool describeAtomic(Construct &C, Reporter &Report) {
  Stmt *Statement = C.statement();
  if (!Statement ||
      (isa<Expr>(Statement) && cast<Expr>(Statement)->containsErrors()))
    return false;
  // To be atomic where the condition is false is still right.
  llvm::erase_if(C.D.Clauses,
                 [](const Clause &In) { return In.Kind == ClauseKind::If; });
  if (C.D.Clauses.empty()) {
    C.D.Clauses.emplace_back().Kind = ClauseKind::Update;
    C.D.Clauses.back().Where = C.D.Where;
  }
  Clause &In = C.D.Clauses.front();
  const ASTContext &Context = C.S.getASTContext();
  const SourceLocation Start = Statement->getBeginLoc();
  Statement = ComplexRewriter(C).rewrite(Statement);
  Expr *X = FormMatcher(Context).match(In.Kind, Statement);
  if (!X)
    return Report.error(Start, "'atomic " + spelling(In.Kind) +
                                   "' needs a statement on numbers such as " +
                                   formsOf(In.Kind));
  X = X->IgnoreParens();
  const QualType Type = X->getType();
  if (X->getObjectKind() != OK_Ordinary || !Type->isScalarType() ||
      (!Type->isComplexType() &&
       (Type->isAnyComplexType() || Context.getTypeSize(Type) > 64)))
    return Report.error(X->getBeginLoc(),
                        "'atomic' needs a complex number, or an integer, real "
                        "or pointer of at most 8 bytes that is not a "
                        "bit-field; update its parts one at a time, or use "
                        "'reduction'");

  Item &I = In.Items.emplace_back();
  llvm::raw_string_ostream Text(I.Text);
  X->printPretty(Text, nullptr, C.S.getPrintingPolicy());
  I.Where = locationOf(X->getBeginLoc(), Context.getSourceManager());
  if (Type->isComplexType())
    I.Number = NumberKind::Complex;
  I.Base = C.add(C.Build.addressOf(X));
  I.ElementBytes = C.add(C.Build.sizeOf(Type));
  C.setStatement(Redirector(C, X).copyStatement(Statement));
  return true;
}

} // namespace gangway
