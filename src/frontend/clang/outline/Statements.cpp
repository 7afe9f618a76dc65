#include "frontend/clang/outline/Outliner.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace gangway {

using outline::Kind;

void Outliner::place(const Stmt &S, Node &N) const {
  const CharSourceRange Whole = Sources.getExpansionRange(S.getSourceRange());
  SourceLocation Last = Whole.getEnd();
  // Most statements end before their semicolon.
  if (const std::optional<Token> Next =
          Lexer::findNextToken(Last, Sources, Context.getLangOpts());
      Next && Next->is(tok::semi))
    Last = Next->getLocation();
  N.Line = Sources.getExpansionLineNumber(Whole.getBegin());
  N.EndLine = Sources.getExpansionLineNumber(Last);
  if (Sources.getFileID(Whole.getBegin()) !=
          Sources.getFileID(Sources.getExpansionLoc(Current->getLocation())) ||
      Lexer::makeFileCharRange(
          CharSourceRange::getTokenRange(S.getSourceRange()), Sources,
          Context.getLangOpts())
          .isInvalid())
    return;
  N.Column = Sources.getExpansionColumnNumber(Whole.getBegin());
  N.EndColumn = Sources.getExpansionColumnNumber(Last);
}

void Outliner::appendDeclaration(const VarDecl &V, Node &To) {
  if (V.getType()->isLValueReferenceType() && V.hasInit() &&
      !V.getInit()->HasSideEffects(Context)) {
    Node Bound = expression(V.getInit());
    References[&V] = std::move(Bound);
    return;
  }
  const std::string Id = addVariable(V);
  if (!V.hasGlobalStorage())
    appendStart(Id, V.getInit(), To);
}

void Outliner::appendStart(const std::string &Id, const Expr *First, Node &To) {
  To.Parts.push_back({Kind::Declaration, "", Id});
  const Node Name{Kind::Name, "", Id};
  const auto *List =
      First ? dyn_cast<InitListExpr>(First->IgnoreImplicit()) : nullptr;
  const RecordDecl *Record =
      List ? List->getType()->getAsRecordDecl() : nullptr;
  if (Record && List->getNumInits() == Record->getNumFields())
    for (const auto [Field, Value] : llvm::zip(Record->fields(), List->inits()))
      To.Parts.push_back({Kind::Assign,
                          "",
                          "",
                          {{Kind::Member, "", addVariable(*Field), {Name}},
                           expression(Value)}});
  else if (First)
    To.Parts.push_back({Kind::Assign, "", "", {Name, expression(First)}});
}

/// A `Loop` is one that OpenACC can share out.
Outliner::Node Outliner::loop(const ForStmt &For) {
  Node Start = For.getInit() ? unplacedStatement(*For.getInit()) : Node();
  Node Test = expression(For.getCond());
  Node Step = expression(For.getInc());
  Node Body = statement(For.getBody());
  const auto IsIndex = [&](const Node &Use) {
    return Use.What == Kind::Name && Use.Id == Start.Parts.back().Parts[0].Id;
  };
  const bool Starts =
      !Start.Parts.empty() && Start.Parts.size() <= 2 &&
      Start.Parts.back().What == Kind::Assign &&
      Start.Parts.back().Text.empty() &&
      (Start.Parts.size() == 1 || Start.Parts[0].What == Kind::Declaration);
  if (Starts && Step.What == Kind::Assign && Step.Text.empty() &&
      Step.Parts[1].Parts.size() == 2 && IsIndex(Step.Parts[0]))
    Step = {Kind::Assign, Step.Parts[1].Text, "", Step.Parts[1].Parts};
  if (Starts && Test.What == Kind::Operator &&
      llvm::is_contained<StringRef>({"<", "<=", ">", ">="}, Test.Text) &&
      IsIndex(Test.Parts[0]) && Step.What == Kind::Assign &&
      (Step.Text == "+" || Step.Text == "-") && IsIndex(Step.Parts[0]) &&
      For.getInc()->getType()->isIntegerType())
    return {Kind::Loop,
            "",
            "",
            {{Kind::Other, "", "", Start.Parts},
             Test.Parts[1],
             Step.Parts[1],
             std::move(Body)},
            0,
            (Test.Text.ends_with("=") ? 0U : outline::StopsShort) |
                (Step.Text == "-" ? outline::Subtracts : 0U)};
  Start.What = Kind::Other;
  return {Kind::While,
          "",
          "",
          {{Kind::Other, "", "", {Start, Test, expression(For.getInc())}},
           std::move(Body)}};
}

Outliner::Node Outliner::unplacedStatement(const Stmt &S) {
  const auto With = [](Kind What, std::vector<Node> Parts, uint32_t Flags = 0) {
    return Node{What, "", "", std::move(Parts), 0, Flags};
  };
  const auto Header = [&](std::initializer_list<const Stmt *> Parts) {
    Node All;
    for (const Stmt *Part : Parts)
      if (Part)
        llvm::append_range(All.Parts, unplacedStatement(*Part).Parts);
    return All.Parts.size() == 1 ? All.Parts[0] : All;
  };
  if (const auto *E = dyn_cast<Expr>(&S)) {
    Node All{Kind::Simple};
    const llvm::SaveAndRestore Outer(OpenStatement, &All);
    All.Parts.push_back(expression(E));
    return All;
  }
  if (const auto *List = dyn_cast<DeclStmt>(&S)) {
    Node All{Kind::Simple};
    for (const Decl *D : List->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        appendDeclaration(*V, All);
    return All;
  }
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return loop(*For);
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return With(Kind::While, {Header({While->getConditionVariableDeclStmt(),
                                      While->getCond()}),
                              statement(While->getBody())});
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return With(Kind::While,
                {expression(Do->getCond()), statement(Do->getBody())});
  if (const auto *Each = dyn_cast<CXXForRangeStmt>(&S)) {
    Node Range = expression(Each->getRangeInit());
    References[Each->getLoopVariable()] = With(Kind::Element, {Range, Node()});
    return With(Kind::While, {Range, statement(Each->getBody())});
  }
  if (const auto *If = dyn_cast<IfStmt>(&S)) {
    Node All = With(Kind::Branch,
                    {Header({If->getInit(), If->getConditionVariableDeclStmt(),
                             If->getCond()}),
                     statement(If->getThen())});
    if (If->getElse()) {
      All.Parts.push_back(statement(If->getElse()));
      All.Flags = outline::IsExhaustive;
    }
    return All;
  }
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return With(Kind::Branch,
                {Header({Switch->getInit(), Switch->getCond()}),
                 statement(Switch->getBody())},
                outline::IsSwitch);
  if (const auto *Return = dyn_cast<ReturnStmt>(&S))
    return With(Kind::Return, {expression(Return->getRetValue())});
  if (const auto *Goto = dyn_cast<GotoStmt>(&S))
    return {Kind::Goto, Goto->getLabel()->getName().str()};
  if (isa<IndirectGotoStmt>(S))
    return {Kind::Goto};
  if (isa<BreakStmt, ContinueStmt>(S))
    return {isa<BreakStmt>(S) ? Kind::Exit : Kind::Cycle};
  Node Block{Kind::Block};
  const unsigned Outer =
      std::exchange(BlockEnd, Sources.getExpansionLineNumber(S.getEndLoc()));
  if (isa<LabelStmt, SwitchCase>(S))
    appendStatement(&S, Block);
  else
    for (const Stmt *Child : S.children())
      appendStatement(Child, Block);
  if (const auto *Braces = dyn_cast<CompoundStmt>(&S))
    appendDestructors(*Braces, Block);
  BlockEnd = Outer;
  return Block;
}

void Outliner::appendDestructors(const CompoundStmt &Braces, Node &Block) {
  Node End{Kind::Simple};
  for (const Stmt *S : Braces.body())
    if (const auto *List = dyn_cast<DeclStmt>(S))
      for (const Decl *D : List->decls()) {
        const auto *V = dyn_cast<VarDecl>(D);
        const CXXRecordDecl *Class = V && V->hasLocalStorage()
                                         ? V->getType()->getAsCXXRecordDecl()
                                         : nullptr;
        const CXXDestructorDecl *Last =
            Class ? Class->getDestructor() : nullptr;
        if (Last && Last->isUserProvided() && isUsers(*Last))
          End.Parts.push_back(
              {Kind::Call,
               Last->getNameAsString(),
               idOf(*Last),
               {{Kind::Address, "", "", {{Kind::Name, "", addVariable(*V)}}}}});
      }
  End.Line = End.EndLine = BlockEnd;
  End.Column = End.EndColumn =
      Sources.getExpansionColumnNumber(Braces.getRBracLoc());
  if (!End.Parts.empty())
    Block.Parts.push_back(std::move(End));
}

void Outliner::appendStatement(const Stmt *S, Node &Block) {
  if (const auto *Label = dyn_cast_or_null<LabelStmt>(S)) {
    Block.Parts.push_back({Kind::Label, Label->getName()});
    appendStatement(Label->getSubStmt(), Block);
  } else if (const auto *Case = dyn_cast_or_null<SwitchCase>(S)) {
    Block.Parts.push_back(
        {Kind::Label, "", isa<DefaultStmt>(Case) ? "default" : ""});
    appendStatement(Case->getSubStmt(), Block);
  } else if (S) {
    Block.Parts.push_back(statement(S));
  }
}

Outliner::Node Outliner::statement(const Stmt *S) {
  if (!S)
    return {Kind::Block};
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return statement(Attributed->getSubStmt());
  Node N = unplacedStatement(*S);
  place(*S, N);
  return N;
}

} // namespace gangway
