#include "frontend/clang/outline/Outliner.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace gangway {

using outline::Kind;

namespace {

bool isNumber(QualType T) {
  T = T.getNonReferenceType();
  const RecordDecl *Record = T->getAsRecordDecl();
  return T->isArithmeticType() || (Record && Record->isInStdNamespace() &&
                                   Record->getName() == "complex");
}

/// Whether a library's function only computes with numbers.
bool isMaths(const FunctionDecl &F, const ASTContext &Context) {
  if (const unsigned Builtin = F.getBuiltinID();
      Builtin && !F.isInStdNamespace())
    return Context.BuiltinInfo.isConst(Builtin) ||
           Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(Builtin) ||
           Context.BuiltinInfo.isConstWithoutExceptions(Builtin);
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method ? !isNumber(Context.getCanonicalTagType(Method->getParent())) &&
                   !(Method->isStatic() && F.isConstexpr())
             : !F.isInStdNamespace() || !isNumber(F.getReturnType()))
    return false;
  return llvm::all_of(F.parameters(),
                      [](auto *Each) { return isNumber(Each->getType()); });
}

bool mayChange(QualType T) {
  if (const QualType Pointer = pointerOfIterator(T); !Pointer.isNull())
    T = Pointer;
  return (T->isPointerType() || T->isLValueReferenceType()) &&
         !T->getPointeeType().isConstQualified();
}

/// The elements of a short constant table of integers, with spaces between
/// them.
std::string valuesOf(const Expr &Array) {
  constexpr unsigned MostValues = 32;
  const auto *Use = dyn_cast<DeclRefExpr>(Array.IgnoreParenImpCasts());
  const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  const auto *List = V ? dyn_cast_or_null<InitListExpr>(V->getInit()) : nullptr;
  if (!List || !V->getType().isConstant(V->getASTContext()) ||
      List->getNumInits() > MostValues || List->isValueDependent())
    return "";
  std::string All;
  for (const Expr *Each : List->inits()) {
    Expr::EvalResult Folded;
    if (!Each->EvaluateAsInt(Folded, V->getASTContext()))
      return "";
    All += llvm::toString(Folded.Val.getInt(), 10) + " ";
  }
  return All;
}

} // namespace

std::string Outliner::textOf(const Expr &E) const {
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(E.getSourceRange()), Sources,
             Context.getLangOpts())
      .str();
}

Outliner::Node Outliner::other(const Stmt &S) {
  Node All;
  for (const Stmt *Child : S.children())
    if (const auto *E = dyn_cast_or_null<Expr>(Child))
      All.Parts.push_back(expression(E));
    else if (Child)
      All.Parts.push_back(other(*Child));
  return All;
}

Outliner::Node Outliner::unary(const UnaryOperator &E) {
  Node Operand = expression(E.getSubExpr());
  if (E.isIncrementDecrementOp())
    return {Kind::Assign,
            E.isIncrementOp() ? "+" : "-",
            "",
            {std::move(Operand), outline::constant(1)}};
  if (E.getOpcode() == UO_Deref || E.getOpcode() == UO_AddrOf)
    return {E.getOpcode() == UO_Deref ? Kind::Deref : Kind::Address,
            "",
            "",
            {std::move(Operand)}};
  return {Kind::Operator,
          UnaryOperator::getOpcodeStr(E.getOpcode()).str(),
          "",
          {std::move(Operand)}};
}

Outliner::Node Outliner::call(const FunctionDecl *Callee,
                              ArrayRef<const Expr *> Arguments,
                              const Expr *Object) {
  Node Call{Kind::Call};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Callee) {
    Call.Text = Callee->getNameAsString();
    Call.Id = idOf(*Callee);
    if (!isUsers(*Callee) || Callee->getBuiltinID() || Callee->isTrivial())
      Call.Flags = Callee->isTrivial() || isMaths(*Callee, Context)
                       ? outline::IsPure
                       : 0;
    if (Method && Method->isVirtual() && isUsers(*Method))
      Call.Flags |= outline::IsVirtual;
  }
  if (Object && !isLambdaCallOperator(Method)) {
    const std::optional<Node> Temporary = addTemporary(*Object);
    Node This = Temporary ? *Temporary : expression(Object);
    if (!Object->getType()->isPointerType())
      This = {Kind::Address, "", "", {std::move(This)}};
    if (!Method || !Method->isConst())
      This.Flags |= outline::MayChange;
    Call.Parts.push_back(std::move(This));
  }
  for (const auto [Number, Argument] : llvm::enumerate(Arguments)) {
    const std::optional<Node> Temporary = addTemporary(*Argument);
    Node &Passed =
        Call.Parts.emplace_back(Temporary ? *Temporary : expression(Argument));
    // A library may give a vector other memory, as it may through a `T **`.
    if (Callee && !isUsers(*Callee) && Call.Text != "swap" &&
        Argument->isLValue() && !Argument->getType().isConstQualified() &&
        !elementOfVector(Argument->getType()).isNull())
      Passed = {Kind::Address, "", "", {Passed}};
    if (Callee && Number < Callee->getNumParams()
            ? mayChange(Callee->getParamDecl(Number)->getType())
            : mayChange(Argument->getType()) &&
                  !StringRef(Call.Text).contains("printf"))
      Passed.Flags |= outline::MayChange;
  }
  return Call;
}

/// Describes the methods that leave a vector's memory where it is.
std::optional<Outliner::Node>
Outliner::vectorMethod(const CXXMemberCallExpr &E) {
  const Expr *Object = E.getImplicitObjectArgument();
  if (elementOfVector(Object->getType()).isNull() || !E.getDirectCallee())
    return std::nullopt;
  const std::string Name = E.getDirectCallee()->getNameAsString();
  const auto Is = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  if (Is({"size", "empty"}))
    return Node();
  if (Is({"data", "begin", "cbegin"}))
    return expression(Object);
  if (Is({"end", "cend"}))
    return Node{Kind::Operator, "+", "", {expression(Object), Node()}};
  if (Is({"front", "back"}))
    return Node{Kind::Element, "", "", {expression(Object), Node()}};
  if (Is({"swap"}))
    return call(E.getDirectCallee(), {Object, E.getArg(0)}, nullptr);
  return std::nullopt;
}

Outliner::Node Outliner::iteratorOperator(const CXXOperatorCallExpr &E) {
  const StringRef Sign = getOperatorSpelling(E.getOperator());
  Node N{Kind::Operator, Sign.str()};
  for (const Expr *Operand : E.arguments())
    N.Parts.push_back(expression(Operand));
  if (Sign == "->")
    return N.Parts[0];
  if (Sign == "++" || Sign == "--")
    return {Kind::Assign,
            Sign.drop_back().str(),
            "",
            {N.Parts[0], outline::constant(1)}};
  if (E.isAssignmentOp())
    return {Kind::Assign, Sign.drop_back().str(), "", N.Parts};
  if (Sign == "*" || Sign == "[]")
    return {Sign == "*" ? Kind::Deref : Kind::Element, "", "", N.Parts};
  return N;
}

Outliner::Node Outliner::call(const CallExpr &E) {
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const FunctionDecl *Callee = E.getDirectCallee();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E)) {
    const std::optional<Node> OfVector = vectorMethod(*Member);
    return OfVector
               ? *OfVector
               : call(Callee, Arguments, Member->getImplicitObjectArgument());
  }
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Operator || !Callee)
    return call(Callee, Arguments, nullptr);
  // The library's containers and numbers, and plain structs, act as C's do.
  if (!isUsers(*Callee) || Callee->isTrivial()) {
    if (!pointerOfIterator(Arguments[0]->getType()).isNull())
      return iteratorOperator(*Operator);
    if (Operator->getOperator() == OO_Subscript)
      return {Kind::Element,
              "",
              "",
              {expression(Arguments.front()), expression(Arguments.back())}};
    if (Operator->isAssignmentOp() &&
        (Callee->isTrivial() || isNumber(Arguments[0]->getType())))
      return {Kind::Assign,
              StringRef(getOperatorSpelling(Operator->getOperator()))
                  .drop_back()
                  .str(),
              "",
              {expression(Arguments[0]), expression(Arguments[1])}};
  }
  if (isa<CXXMethodDecl>(Callee))
    return call(Callee, Arguments.drop_front(), Arguments.front());
  return call(Callee, Arguments, nullptr);
}

Outliner::Node Outliner::bareExpression(const Expr &E) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E)) {
    const ValueDecl *D = Use->getDecl();
    if (const auto Bound = References.find(D); Bound != References.end())
      return Bound->second;
    if (isa<VarDecl>(D))
      return {Kind::Name, "", addVariable(*D)};
    if (isa<FunctionDecl>(D))
      return {Kind::Procedure, "", idOf(*D)};
    if (const auto *Binding = dyn_cast<BindingDecl>(D))
      return expression(Binding->getBinding());
    return {Kind::Macro, D->getNameAsString()};
  }
  if (isa<CXXThisExpr>(E))
    return {Kind::Name, "", addThis()};
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    if (const ValueDecl *D = Member->getMemberDecl(); isa<FieldDecl>(D))
      return {
          Kind::Member, "", addVariable(*D), {expression(Member->getBase())}};
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return {Kind::Element,
            valuesOf(*Element->getBase()),
            "",
            {expression(Element->getBase()), expression(Element->getIdx())}};
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return {Kind::Operator, "()", "", {expression(Paren->getSubExpr())}};
  if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    Node Operand = expression(Cast->getSubExpr());
    // A length that is computed in reals could not be written without its cast.
    return Cast->getCastKind() == CK_FloatingToIntegral
               ? Node{Kind::Other, "", "", {std::move(Operand)}}
               : Operand;
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(*Unary);
  // A sum that is truncated at each step depends on its order.
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&E);
      Update && E.getType()->isIntegerType() &&
      !Update->getComputationResultType()->isIntegerType())
    return {Kind::Assign, "", "", {expression(Update->getLHS()), other(E)}};
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    const bool Assigns = Binary->isAssignmentOp();
    return {Assigns ? Kind::Assign : Kind::Operator,
            Binary->getOpcodeStr().drop_back(Assigns).str(),
            "",
            {expression(Binary->getLHS()), expression(Binary->getRHS())}};
  }
  if (isa<ConditionalOperator>(E))
    return {Kind::Operator, "?:", "", other(E).Parts};
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E)) {
    const CXXConstructorDecl *Constructor = Made->getConstructor();
    // The copy has the pointers of the original, as in C.
    if (Made->getNumArgs() == 1 &&
        (Constructor->isTrivial() ||
         !pointerOfIterator(Made->getType()).isNull()))
      return expression(Made->getArg(0));
    if (Constructor->isTrivial() || isNumber(Made->getType()) ||
        (Constructor->isDefaulted() &&
         Made->getType().isTriviallyCopyableType(Context)))
      return other(E);
    Node Call =
        call(Constructor, {Made->getArgs(), Made->getNumArgs()}, nullptr);
    Call.Text = "constructor";
    return Call;
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&E)) {
    if (const auto Count = New->getArraySize())
      return {Kind::Call,
              New->hasInitializer() ? "new[]()" : "new[]",
              "new",
              {expression(*Count)}};
    return New->getConstructExpr() &&
                   !New->getConstructExpr()->getConstructor()->isTrivial()
               ? expression(New->getConstructExpr())
               : Node{Kind::Call, "new", "new", other(E).Parts};
  }
  if (isa<CXXDeleteExpr, CXXThrowExpr>(E))
    return {Kind::Call, isa<CXXDeleteExpr>(E) ? "delete" : "throw", "delete",
            other(E).Parts};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
    if (Lambda->isGenericLambda())
      return {Kind::Call, "lambda", "lambda", other(E).Parts};
    Node Made{Kind::Procedure, "", idOf(*Lambda->getCallOperator())};
    for (const LambdaCapture &Each : Lambda->captures())
      if (Lambda->isInitCapture(&Each))
        References[Each.getCapturedVar()] =
            expression(cast<VarDecl>(Each.getCapturedVar())->getInit());
    return Made;
  }
  if (isa<CXXNullPtrLiteralExpr>(E))
    return outline::constant(0);
  if (isa<UnaryExprOrTypeTraitExpr>(E))
    return {Kind::SizeOf, textOf(E)};
  if (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(E))
    return {Kind::Literal, textOf(E)};
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return expression(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return expression(Default->getExpr());
  Node All = other(E);
  const bool Wraps = isa<FullExpr, MaterializeTemporaryExpr,
                         CXXBindTemporaryExpr, SubstNonTypeTemplateParmExpr>(E);
  return Wraps ? All.Parts[0] : All;
}

Outliner::Node Outliner::expression(const Expr *E) {
  if (!E)
    return {};
  Node N = bareExpression(*E);
  // Only leaves and macros are folded, or a long sum would take quadratic time.
  const bool IsMacro =
      E->getBeginLoc().isMacroID() && E->getEndLoc().isMacroID();
  if (N.has(outline::IsConstant) || (!N.Parts.empty() && !IsMacro) ||
      E->isValueDependent())
    return N;
  const std::string Text = IsMacro ? textOf(*E) : "";
  const IdentifierInfo *Name =
      isValidAsciiIdentifier(Text) ? PP.getIdentifierInfo(Text) : nullptr;
  const std::optional<llvm::APSInt> Value = E->getIntegerConstantExpr(Context);
  if (Name && Name->hadMacroDefinition() &&
      (Value || StringRef(Text).starts_with("MPI_")))
    N = {Kind::Macro, Text};
  if (Value && Value->isRepresentableByInt64()) {
    N.Value = Value->getExtValue();
    N.Flags |= outline::IsConstant;
    if (N.What == Kind::Literal && N.Text.empty())
      N.Text = std::to_string(N.Value);
  }
  return N;
}

} // namespace gangway
