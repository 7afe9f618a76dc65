/// Joins the front end to Clang: pragmas become drafts as they are read, and
/// drafts become markers just before code generation.
#include "frontend/clang/Draft.h"
#include "frontend/clang/ast/Rewrite.h"
#include "frontend/clang/outline/Outliner.h"
#include "frontend/clang/syntax/ArrayPointers.h"
#include "frontend/clang/syntax/OpenMpHandler.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace gangway {
namespace {

class Consumer final : public SemaConsumer, ASTMutationListener {
public:
  /// `OpenMp` is empty if the file is built without it.
  Consumer(DiagnosticsEngine &Engine, bool IsManaged,
           std::optional<openmp::Mode> OpenMp)
      : Report(Engine), IsManaged(IsManaged), OpenMp(OpenMp) {}

  void InitializeSema(Sema &Actions) override {
    S = &Actions;
    Preprocessor &PP = Actions.getPreprocessor();
    Known = std::make_unique<Declarations>(Actions, Report);
    Handler = std::make_unique<DirectiveHandler>(
        Actions, Report, IsManaged, OpenMp && OpenMp->IgnoresOpenAcc, [this] {
          declareMarkers(*S);
          HasDirectives = true;
        });
    if (OpenMp)
      ForOpenMp =
          std::make_unique<OpenMpHandler>(PP, *Handler, Report, *OpenMp);
    PP.setTokenWatcher(
        [this, Casts = ArrayPointers(PP)](const Token &Tok) mutable {
          if (Casts.isReadingAhead())
            return;
          if (S->getLangOpts().CPlusPlus)
            Casts.watch(Tok);
          if (ForOpenMp)
            ForOpenMp->watch(Tok);
          Handler->watch(Tok);
        });
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }
  void DeclarationMarkedOpenMPDeclareTarget(const Decl *D,
                                            const Attr * /*Mark*/) override {
    if (OpenMp && OpenMp->Offloads)
      Targets.insert(const_cast<Decl *>(D));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      rewrite(*D);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override { rewrite(*D); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    rewrite(*D);
  }
  /// What a precompiled header holds has been rewritten.
  void HandleInterestingDecl(DeclGroupRef /*Group*/) override {}
  void HandleTranslationUnit(ASTContext & /*Context*/) override {
    if (!Known)
      return;
    for (Decl *D : Targets.takeVector())
      Known->declareTarget(*D);
    Known->finish();
  }

private:
  void rewrite(Decl &D) {
    if (!S)
      return;
    // A precompiled header's templates may hold drafts.
    if (!HasDirectives)
      HasDirectives = findMarker(*S, draft::Function) != nullptr;
    if (*HasDirectives)
      rewriteDeclaration(D, *S, *Known, Report);
  }

  Reporter Report;
  bool IsManaged;
  std::optional<openmp::Mode> OpenMp;
  Sema *S = nullptr;
  std::unique_ptr<Declarations> Known;
  std::unique_ptr<DirectiveHandler> Handler;
  std::unique_ptr<OpenMpHandler> ForOpenMp;
  /// What OpenMP's `declare target` has named.
  llvm::SetVector<Decl *> Targets;
  std::optional<bool> HasDirectives;
};

class Action final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    // nvc ignores the `restrict` of `unsigned restrict char *`, as Clang does
    // once it has complained. An error cannot become a warning in one step.
    for (const auto Step : {diag::Severity::Ignored, diag::Severity::Warning})
      Compiler.getDiagnostics().setSeverity(
          diag::err_typecheck_invalid_restrict_not_pointer, Step, {});
    if (const char *Folder = std::getenv(outline::FolderVariable);
        Folder && !HandlesDirectives)
      return createOutliner(Compiler.getPreprocessor(), Folder);
    if (!HandlesDirectives && Compiler.getLangOpts().OpenMP)
      watchForTargetOnHost(Compiler.getPreprocessor());
    if (!HandlesDirectives)
      return std::make_unique<ASTConsumer>();
    // Later stages report by line. This puts nothing into the object.
    CodeGenOptions &Options = Compiler.getCodeGenOpts();
    if (Options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    return std::make_unique<Consumer>(
        Compiler.getDiagnostics(),
        llvm::is_contained(Compiler.getFrontendOpts().LLVMArgs,
                           "-gangway-managed"),
        Compiler.getLangOpts().OpenMP ? std::optional(OpenMp) : std::nullopt);
  }

  bool ParseArgs(const CompilerInstance & /*Compiler*/,
                 const std::vector<std::string> &Arguments) override {
    const auto Has = [&](StringRef Name) {
      return llvm::is_contained(Arguments, Name);
    };
    HandlesDirectives = !Has("no-directives");
    OpenMp = {Has("openmp-offload"), Has("ignore-openacc"),
              Has("openmp-unified")};
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  bool HandlesDirectives = true;
  openmp::Mode OpenMp;
};

const FrontendPluginRegistry::Add<Action>
    Registration("gangway", "compiles OpenACC directives");

} // namespace
} // namespace gangway
