/// Defines, for a class `T` in `private` or `firstprivate`, those that it needs
/// of these functions:
///
///   static void __gw_construct(T *p)             { ::new (p) T; }
///   static void __gw_copy(T *p, T *original)     { ::new (p) T(*original); }
///   static void __gw_destroy(T *p)               { p->~T(); }
#include "frontend/clang/ast/Steps.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Initialization.h"

using namespace clang;

namespace gangway {
namespace {

class LifetimeWriter {
public:
  LifetimeWriter(Construct &C, QualType Class)
      : C(C), S(C.S), Context(S.getASTContext()), Class(Class),
        Pointer(Context.getPointerType(Class)) {}

  /// Null if the class has no such constructor, or it does nothing.
  FunctionDecl *constructor(bool Copies) {
    return define(Copies ? "__gw_copy" : "__gw_construct", Copies ? 2 : 1,
                  [&](FunctionDecl &F) { return construct(F); });
  }
  FunctionDecl *destructor() {
    return define("__gw_destroy", 1,
                  [&](FunctionDecl &F) { return destroy(F); });
  }

private:
  FunctionDecl *declare(DeclarationName Name, QualType Result,
                        ArrayRef<QualType> Parameters, StorageClass Storage) {
    const QualType Type = Context.getFunctionType(Result, Parameters, {});
    auto *F = FunctionDecl::Create(
        Context, Context.getTranslationUnitDecl(), C.Loc, C.Loc, Name, Type,
        Context.getTrivialTypeSourceInfo(Type, C.Loc), Storage);
    SmallVector<ParmVarDecl *> Declared;
    for (const QualType Each : Parameters) {
      Declared.push_back(ParmVarDecl::Create(Context, F, C.Loc, C.Loc, nullptr,
                                             Each, nullptr, SC_None, nullptr));
      Declared.back()->setScopeInfo(0, Declared.size() - 1);
    }
    F->setParams(Declared);
    return F;
  }

  FunctionDecl *define(StringRef Text, unsigned Parameters,
                       llvm::function_ref<Expr *(FunctionDecl &)> Write) {
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    const DeclarationName Name(&Context.Idents.get(Text));
    for (NamedDecl *Old : Unit->lookup(Name))
      if (auto *F = dyn_cast<FunctionDecl>(Old);
          F && ASTContext::hasSameType(F->getParamDecl(0)->getType(), Pointer))
        return F;
    FunctionDecl *F =
        declare(Name, Context.VoidTy,
                SmallVector<QualType>(Parameters, Pointer), SC_Static);
    // Access is checked from the function that has the directive.
    const EnterExpressionEvaluationContext Evaluated(
        S, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    S.PushFunctionScope();
    Expr *Body = Write(*F);
    Body = Body ? S.MaybeCreateExprWithCleanups(Body) : nullptr;
    S.PopFunctionScopeInfo();
    if (!Body)
      return nullptr;
    F->setBody(CompoundStmt::Create(Context, {Body}, {}, C.Loc, C.Loc));
    Unit->addDecl(F);
    S.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(F));
    return F;
  }

  Expr *parameter(FunctionDecl &F, unsigned N) {
    return C.Build.valueOf(C.Build.reference(F.getParamDecl(N)));
  }

  Expr *construct(FunctionDecl &F) {
    SmallVector<Expr *, 1> Arguments;
    if (F.getNumParams() > 1)
      Arguments.push_back(C.Build.objectAt(parameter(F, 1), Class));
    const auto Entity = InitializedEntity::InitializeNew(C.Loc, Class);
    const auto Kind =
        Arguments.empty()
            ? InitializationKind::CreateDefault(C.Loc)
            : InitializationKind::CreateDirect(C.Loc, C.Loc, C.Loc);
    InitializationSequence Steps(S, Entity, Kind, Arguments);
    if (Steps.Failed())
      return nullptr;
    const ExprResult Value = Steps.Perform(S, Entity, Kind, Arguments);
    const auto *Call =
        Value.isUsable()
            ? dyn_cast<CXXConstructExpr>(Value.get()->IgnoreImplicit())
            : nullptr;
    if (!Call || Call->getConstructor()->isTrivial())
      return nullptr;
    // Clang never calls this operator, so `<new>` need not have declared it.
    FunctionDecl *InPlace = declare(
        Context.DeclarationNames.getCXXOperatorName(OO_New), Context.VoidPtrTy,
        {Context.getSizeType(), Context.VoidPtrTy}, SC_None);
    Expr *Place =
        ImplicitCastExpr::Create(Context, Context.VoidPtrTy, CK_BitCast,
                                 parameter(F, 0), nullptr, VK_PRValue, {});
    return CXXNewExpr::Create(
        Context, /*IsGlobalNew=*/true, InPlace, nullptr,
        ImplicitAllocationParameters(AlignedAllocationMode::No), false, Place,
        {}, std::nullopt, CXXNewInitializationStyle::Parens, Value.get(),
        Pointer, Context.getTrivialTypeSourceInfo(Class, C.Loc), C.Loc, C.Loc);
  }

  Expr *destroy(FunctionDecl &F) {
    CXXDestructorDecl *Destructor =
        S.LookupDestructor(Class->getAsCXXRecordDecl());
    if (!Destructor || Destructor->isTrivial() || Destructor->isDeleted())
      return nullptr;
    S.MarkFunctionReferenced(C.Loc, Destructor);
    Expr *Callee = MemberExpr::CreateImplicit(
        Context, parameter(F, 0), /*IsArrow=*/true, Destructor,
        Context.BoundMemberTy, VK_PRValue, OK_Ordinary);
    return CXXMemberCallExpr::Create(Context, Callee, {}, Context.VoidTy,
                                     VK_PRValue, C.Loc, {});
  }

  Construct &C;
  Sema &S;
  ASTContext &Context;
  QualType Class;
  QualType Pointer;
};

} // namespace

void describeLifetime(Construct &C, ClauseKind In, Item &I, QualType Element) {
  const QualType Class =
      C.S.getASTContext().getBaseElementType(Element).getUnqualifiedType();
  const CXXRecordDecl *Record = Class->getAsCXXRecordDecl();
  if (!Record)
    return;
  LifetimeWriter Writer(C, Class);
  const bool Copies = In == ClauseKind::FirstPrivate;
  const auto Add = [&](FunctionDecl *F) {
    return F ? C.add(C.Build.addressOf(C.Build.reference(F))) : NoOperand;
  };
  I.Constructor = Add(Writer.constructor(Copies));
  // With no default constructor, a private copy is storage to assign to.
  if (Copies || Record->hasDefaultConstructor())
    I.Destructor = Add(Writer.destructor());
  if (I.Constructor != NoOperand || I.Destructor != NoOperand)
    I.ObjectBytes = C.add(C.Build.sizeOf(Class));
}

} // namespace gangway
