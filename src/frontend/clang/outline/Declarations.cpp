#include "frontend/clang/outline/Outliner.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace gangway {
namespace {

struct Finder final : ConstDynamicRecursiveASTVisitor {
  Finder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (isa<FunctionDecl, VarDecl, EnumConstantDecl>(D) && !D->isTemplated())
      Found.push_back(D);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
        Class && Class->isLambda() && !Class->isTemplated())
      Found.push_back(Class->getLambdaCallOperator());
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *E) override {
    return VisitNamedDecl(E->getLambdaClass());
  }

  std::vector<const NamedDecl *> Found;
};

bool leadsElsewhere(QualType T) {
  const Type *Element = T->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return Element->isPointerType() || Element->isReferenceType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return llvm::any_of(Record->fields(),
                      [](auto *F) { return leadsElsewhere(F->getType()); }) ||
         (Class && Class->hasDefinition() &&
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return leadsElsewhere(Base.getType());
          }));
}

/// The first argument of a library's class template called `Name`, or null.
QualType argumentOf(QualType T, StringRef Name) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.getNonReferenceType()->getAsRecordDecl());
  if (!Class || Class->getName() != Name ||
      !Class->getASTContext().getSourceManager().isInSystemHeader(
          Class->getLocation()) ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return Class->getTemplateArgs()[0].getAsType();
}

class Writer final : public ASTConsumer {
public:
  Writer(Preprocessor &PP, StringRef Folder) : PP(PP), Folder(Folder) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    outline::Unit Whole = Outliner(Context, PP).run();
    outline::write(Whole, Folder);
  }

private:
  Preprocessor &PP;
  std::string Folder;
};

} // namespace

QualType elementOfVector(QualType T) {
  const QualType Element = argumentOf(T, "vector");
  return Element.isNull() || Element->isBooleanType() || leadsElsewhere(Element)
             ? QualType()
             : Element;
}

QualType pointerOfIterator(QualType T) {
  const QualType Pointer = argumentOf(T, "__normal_iterator");
  return Pointer.isNull() ? argumentOf(T, "__wrap_iter") : Pointer;
}

std::unique_ptr<ASTConsumer> createOutliner(Preprocessor &PP,
                                            StringRef Folder) {
  return std::make_unique<Writer>(PP, Folder);
}

bool Outliner::isUsers(const Decl &D) const {
  return D.getLocation().isValid() &&
         !Sources.isInSystemHeader(D.getLocation());
}

std::string Outliner::fileOf(SourceLocation Place) const {
  return outline::realPath(Sources.getFilename(Sources.getExpansionLoc(Place)));
}

std::string Outliner::idOf(const NamedDecl &D) const {
  if (const auto *Field = dyn_cast<FieldDecl>(&D))
    return QualType(Context.getCanonicalTagType(Field->getParent()))
               .getAsString() +
           "::" + D.getNameAsString();
  if (const auto *V = dyn_cast<VarDecl>(&D);
      V && V->isLocalVarDeclOrParm() && !V->hasExternalStorage()) {
    const auto *Owner = dyn_cast<FunctionDecl>(V->getDeclContext());
    return (Owner ? idOf(*Owner) : "") + ":" + D.getNameAsString() + ":" +
           std::to_string(D.getLocation().getRawEncoding());
  }
  std::string Symbol = ASTNameGenerator(Context).getName(&D);
  if (D.isExternallyVisible())
    return Symbol;
  return fileOf(Sources.getLocForStartOfFile(Sources.getMainFileID())) + ":" +
         Symbol;
}

void Outliner::describeType(QualType T, outline::Variable &V) {
  if (T->isReferenceType())
    V.Flags |= outline::IsReference;
  T = T.getNonReferenceType();
  if (const QualType Element = elementOfVector(T); !Element.isNull()) {
    V.Flags |= outline::IsVector;
    T = Context.getPointerType(Element);
  } else if (const QualType Pointer = pointerOfIterator(T); !Pointer.isNull()) {
    T = Pointer;
  }
  if (T->isPointerType() || (T->isArrayType() && V.has(outline::IsParameter) &&
                             !V.has(outline::IsReference))) {
    V.Flags |= outline::IsPointer;
    V.Depth = 1;
  }
  while ((T->isPointerType() && !T->isFunctionPointerType()) ||
         T->isArrayType()) {
    Node &Length = V.Lengths.emplace_back();
    const ArrayType *Array = Context.getAsArrayType(T);
    if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array))
      Length = expression(Variable->getSizeExpr());
    std::optional<int64_t> Last;
    if (const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Array)) {
      Length = outline::constant(Fixed->getSExtSize());
      Last = Length.Value - 1;
    }
    V.Bounds.push_back({outline::Kind::Range,
                        "",
                        "",
                        {outline::constant(0), outline::constant(Last)}});
    ++V.Rank;
    V.Depth = Array ? V.Depth : V.Rank;
    T = Array ? Array->getElementType() : T->getPointeeType();
    V.Bytes.push_back(T->isIncompleteType() || !T->isConstantSizeType()
                          ? 0
                          : Context.getTypeSizeInChars(T).getQuantity());
  }
  if (T.isConstQualified() && V.Depth == 0)
    V.Flags |= outline::IsReadOnly;
  if (const RecordDecl *Record = T->getAsRecordDecl()) {
    V.Flags |= outline::IsRecord;
    if (leadsElsewhere(T))
      V.Flags |= isUsers(*Record) ? outline::HasPointers : outline::IsOpaque;
  }
}

std::string Outliner::addVariable(const ValueDecl &D) {
  outline::Variable V;
  V.Id = idOf(D);
  if (!Described.insert(V.Id).second)
    return V.Id;
  V.Name = D.getNameAsString();
  QualType T = D.getType();
  if (const auto *Var = dyn_cast<VarDecl>(&D)) {
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Var)) {
      V.Flags |= outline::IsParameter;
      T = Parameter->getOriginalType();
    }
    if (Var->hasGlobalStorage())
      V.Flags |= outline::IsStatic;
    if (const auto *Owner = dyn_cast<FunctionDecl>(Var->getDeclContext());
        Owner && !Var->hasExternalStorage()) {
      V.Owner = idOf(*Owner);
      V.Line = Sources.getExpansionLineNumber(Var->getEndLoc());
      V.LastLine = BlockEnd;
    }
  }
  describeType(T, V);
  Result.Variables.push_back(V);
  return V.Id;
}

std::string Outliner::addThis() {
  // A lambda's `this` is that of the method around it.
  const DeclContext *Around = Current;
  while (isLambdaCallOperator(Around))
    Around = Around->getParent()->getParent();
  const auto *Method = dyn_cast<CXXMethodDecl>(Around);
  outline::Variable V;
  V.Owner = idOf(Method ? *Method : *Current);
  V.Id = V.Owner + ":this";
  if (Described.insert(V.Id).second) {
    V.Name = "this";
    V.Flags = outline::IsParameter;
    if (Method)
      describeType(Method->getThisType(), V);
    Result.Variables.push_back(V);
  }
  return V.Id;
}

std::optional<Outliner::Node> Outliner::addTemporary(const Expr &E) {
  const Expr *Value = E.IgnoreParenCasts()->IgnoreImplicit();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Value))
    Value = Literal->getInitializer();
  const auto *Made = dyn_cast<CXXConstructExpr>(Value);
  const RecordDecl *Record = Value->getType()->getAsRecordDecl();
  if (!OpenStatement || !Record || !isUsers(*Record) ||
      (Made ? Made->getConstructor()->isCopyOrMoveConstructor()
            : !isa<InitListExpr>(Value)))
    return std::nullopt;
  outline::Variable V;
  V.Owner = idOf(*Current);
  V.Id = V.Owner + ":" + std::to_string(Result.Variables.size());
  V.Name = Record->getNameAsString();
  // No line can name it.
  V.Line = 2;
  V.LastLine = 1;
  describeType(Value->getType(), V);
  Result.Variables.push_back(V);
  appendStart(V.Id, Value, *OpenStatement);
  return Node{outline::Kind::Name, "", V.Id};
}

void Outliner::addFunction(const FunctionDecl &F) {
  const unsigned First = Sources.getExpansionLineNumber(F.getOuterLocStart());
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  // A method that its class defines is a routine wherever a construct calls it,
  // and GCC takes no `routine` there.
  if (F.isFirstDecl() && !(Method && F.doesThisDeclarationHaveABody()))
    Result.Prototypes.push_back({idOf(F), fileOf(F.getLocation()), First});
  if (!F.doesThisDeclarationHaveABody() || F.isDefaulted())
    return;
  Current = &F;
  BlockEnd = 0;
  const size_t FirstLocal = Result.Variables.size();
  outline::Function New;
  New.Id = idOf(F);
  New.Name = F.getNameAsString();
  New.IsMain = F.isMain();
  New.File = fileOf(F.getLocation());
  New.FirstLine = First;
  if (Method && Method->isVirtual())
    Result.Methods.push_back({New.Name, New.Id});
  if (Method && Method->isInstance() && !isLambdaCallOperator(Method))
    New.Parameters.push_back(addThis());
  for (const ParmVarDecl *Parameter : F.parameters())
    New.Parameters.push_back(addVariable(*Parameter));
  New.Body = statement(F.getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F)) {
    Node Start{outline::Kind::Simple};
    const Node This{outline::Kind::Name, "", addThis()};
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (const FieldDecl *Field = Each->getMember())
        Start.Parts.push_back(
            {outline::Kind::Assign,
             "",
             "",
             {{outline::Kind::Member, "", addVariable(*Field), {This}},
              expression(Each->getInit())}});
    New.Body.Parts.insert(New.Body.Parts.begin(), Start);
  }
  New.Scopes = {static_cast<unsigned>(Result.Scopes.size()), 0};
  outline::Scope &Own = Result.Scopes.emplace_back();
  for (const outline::Variable &V :
       ArrayRef(Result.Variables).slice(FirstLocal))
    if (V.Owner == New.Id)
      Own.Names.push_back({V.Name, V.Id});
  Result.Functions.push_back(std::move(New));
}

outline::Unit Outliner::run() {
  Finder Users;
  for (const Decl *D : Context.getTranslationUnitDecl()->decls())
    if (isUsers(*D))
      Users.TraverseDecl(D);
  Result.Scopes.emplace_back();
  std::vector<outline::Binding> Globals;
  for (const auto &[Name, State] : PP.macros())
    if (PP.getMacroInfo(Name))
      if (!Sources.isInSystemHeader(PP.getMacroInfo(Name)->getDefinitionLoc()))
        Globals.push_back({Name->getName().str(), ""});
  for (const NamedDecl *D : Users.Found)
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      addFunction(*F);
    else if (isa<EnumConstantDecl>(D))
      Globals.push_back({D->getNameAsString(), ""});
    else if (cast<VarDecl>(D)->isFileVarDecl())
      Globals.push_back({D->isInAnonymousNamespace()
                             ? D->getNameAsString()
                             : D->getQualifiedNameAsString(),
                         addVariable(*cast<VarDecl>(D))});
  for (const NamedDecl *D : Users.Found)
    if (const auto *V = dyn_cast<VarDecl>(D);
        V && V->isFileVarDecl() && V->isFirstDecl())
      Result.Prototypes.push_back(
          {idOf(*V), fileOf(V->getLocation()),
           Sources.getExpansionLineNumber(V->getEndLoc())});
  const std::function<void(const Stmt *)> Expose = [&](const Stmt *Value) {
    if (!Value || isa<UnaryExprOrTypeTraitExpr>(Value))
      return;
    if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
      if (const ValueDecl *D = Name->getDecl();
          isa<FunctionDecl>(D) ||
          (D->getType()->isArrayType() && !D->getType().isConstant(Context)))
        Result.Exposed.push_back({D->getNameAsString(), idOf(*D)});
    for_each(Value->children(), Expose);
  };
  for (const NamedDecl *D : Users.Found)
    if (const auto *V = dyn_cast<VarDecl>(D); V && V->isFileVarDecl())
      Expose(V->getInit());
  Result.Scopes.front().Names = std::move(Globals);
  return std::move(Result);
}

} // namespace gangway
