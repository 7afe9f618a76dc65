/// Runs Flang's own steps, with those of `Translation` between them.
///
/// Flang has no hook between its prescan and its parser, so this file is
/// compiled without access control. Flang's headers need C++17.
#include "frontend/flang/CudaSymbols.h"
#include "frontend/flang/StatementLister.h"
#include "frontend/flang/outline/Outliner.h"
#include "frontend/flang/source/LaxFaults.h"
#include "frontend/flang/source/ModuleFiles.h"
#include "frontend/flang/source/OpenMp.h"

#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/FrontendActions.h"
#include "flang/Frontend/FrontendPluginRegistry.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Passes/Pipelines.h"
#include "flang/Optimizer/Support/Utils.h"
#include "flang/Parser/parsing.h"
#include "llvm/Support/Signals.h"

namespace frontend = Fortran::frontend;

namespace gangway::fortran {
namespace {

/// The action that `-plugin` has displaced from the command line.
llvm::StringRef RequestedAction = "-emit-obj";

/// The dynamic loader hands constructors the process's arguments.
[[gnu::constructor]] void findRequestedAction(int Count, char **Arguments) {
  for (const llvm::StringRef Argument : llvm::ArrayRef(Arguments, Count))
    if (llvm::is_contained({"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc",
                            "-emit-fir", "-emit-hlfir", "-fsyntax-only", "-E"},
                           Argument))
      RequestedAction = Argument;
}

frontend::BackendActionTy requestedOutput() {
  using Output = frontend::BackendActionTy;
  return llvm::StringSwitch<Output>(RequestedAction)
      .Case("-S", Output::Backend_EmitAssembly)
      .Case("-emit-llvm", Output::Backend_EmitLL)
      .Case("-emit-llvm-bc", Output::Backend_EmitBC)
      .Case("-emit-fir", Output::Backend_EmitFIR)
      .Case("-emit-hlfir", Output::Backend_EmitHLFIR)
      .Default(Output::Backend_EmitObj);
}

class PrescannedSource final : public Source {
public:
  explicit PrescannedSource(parser::Parsing &Parsing)
      : Parsing(Parsing), Original(Parsing.cooked()) {
    Text = {Original.AsCharBlock().begin(), Original.AsCharBlock().size()};
    FixedForm = Parsing.options_.isFixedForm;
  }

  [[nodiscard]] Position position(std::string_view Place) const override {
    const auto Found = Parsing.allCooked().allSources().GetSourcePosition(
        originOf(Place.data()).start());
    if (!Found)
      return {};
    return {*Found->path, static_cast<unsigned>(Found->line),
            static_cast<unsigned>(Found->column)};
  }

  void report(std::string_view Place, const std::string &Message,
              bool IsError) override {
    const parser::CharBlock Block(Place.data(),
                                  std::max<size_t>(Place.size(), 1));
    Parsing.allCooked().allSources().EmitMessage(
        llvm::errs(),
        Original.GetProvenanceRange(Block).value_or(
            originOf(Place.data()).Prefix(1)),
        Message, IsError ? "error: " : "warning: ",
        IsError ? llvm::raw_ostream::RED : llvm::raw_ostream::MAGENTA,
        /*echoSourceLine=*/true);
  }

  /// Makes `Pieces` the text that Flang parses next.
  void replace(const std::vector<Piece> &Pieces) {
    parser::CookedSource &New = Parsing.allCooked().NewCookedSource();
    for (const Piece &Part : Pieces) {
      for (const char Character : Part.Text)
        New.Put(Character, originOf(Part.Place.data()).start());
      if (Part.Text.empty())
        append(New, Part.Place, Part.Place);
    }
    select(New);
  }

  /// The same, for a text with the original's length and origins.
  const char *replace(std::string_view Twin) {
    parser::CookedSource &New = Parsing.allCooked().NewCookedSource();
    append(New, Twin, Text);
    select(New);
    return New.AsCharBlock().begin();
  }

private:
  [[nodiscard]] parser::ProvenanceRange originOf(const char *At) const {
    return Original.provenanceMap_.Map(
        std::min<size_t>(At - Text.data(), Text.size() - 1));
  }

  void append(parser::CookedSource &To, std::string_view Characters,
              std::string_view Place) const {
    To.Put(Characters.data(), Characters.size());
    while (!Place.empty()) {
      const parser::ProvenanceRange Run =
          originOf(Place.data()).Prefix(Place.size());
      To.PutProvenance(Run);
      Place.remove_prefix(Run.size());
    }
  }

  void select(parser::CookedSource &New) {
    New.Marshal(Parsing.allCooked());
    Parsing.currentCooked_ = &New;
  }

  parser::Parsing &Parsing;
  const parser::CookedSource &Original;
};

class CompileAction final : public frontend::CodeGenAction {
public:
  CompileAction() : CodeGenAction(requestedOutput()) {}

private:
  bool beginSourceFileAction() override {
    if (getCurrentInput().getKind().getLanguage() !=
        frontend::Language::Fortran)
      return CodeGenAction::beginSourceFileAction();
    if (!createContexts() || !prescan() || !respell())
      return false;
    PrescannedSource Text(getInstance().getParsing());
    Translation Steps(Text);
    const bool Done = parse(Text, Steps) && lower(Steps);
    if (Steps.failed())
      fail("Could not compile the OpenACC in %0");
    return Done && !Steps.failed();
  }

  void executeAction() override {
    if (RequestedAction == "-fsyntax-only")
      return;
    // Flang writes its output in place, and `make` would take a part for fresh.
    const std::string &Output = getInstance().getFrontendOpts().outputFile;
    llvm::sys::RemoveFileOnSignal(Output);
    CodeGenAction::executeAction();
  }

  template <unsigned N> void fail(const char (&Message)[N]) {
    clang::DiagnosticsEngine &Engine = getInstance().getDiagnostics();
    Engine.Report(
        Engine.getCustomDiagID(clang::DiagnosticsEngine::Error, Message))
        << getCurrentFileOrBufferName();
  }

  /// Reading an empty MLIR file makes Flang set up its dialects.
  bool createContexts() {
    const frontend::FrontendInputFile Input = getCurrentInput();
    setCurrentInput({"/dev/null", frontend::Language::MLIR});
    const bool Done = CodeGenAction::beginSourceFileAction();
    setCurrentInput(Input);
    return Done;
  }

  /// A parse without the directives tells where statements and loops begin and
  /// end.
  std::optional<std::vector<Statement>> listStatements(PrescannedSource &Text) {
    parser::Parsing &Parsing = getInstance().getParsing();
    parser::Messages FromPrescan = std::move(Parsing.messages());
    StatementLister Lister{Text.replace(withoutDirectives(Text.Text)),
                           Text.Text};
    if (!runParse(/*emitMessages=*/false))
      return std::nullopt;
    parser::Walk(std::as_const(tree()), Lister);
    Parsing.messages() = std::move(FromPrescan);
    return Lister.Found;
  }

  common::LanguageFeatureControl &features() {
    return getInstance().getInvocation().getFortranOpts().features;
  }

  /// Only the parser, which keeps the prescan's options, knows of CUDA Fortran.
  /// Flang's checks would take our kernels for host code.
  bool prescan() {
    features().Enable(common::LanguageFeature::CUDA, takesCudaFortran());
    const bool Done = runPrescan();
    features().Enable(common::LanguageFeature::CUDA, false);
    return Done;
  }

  /// Leaves a text in which all directives for a device are OpenACC's.
  bool respell() {
    if (features().IsEnabled(common::LanguageFeature::OpenACC))
      return respell(needsRespelling, respellOpenMp) &&
             respell(mayHoldCuda, respellCuda);
    PrescannedSource Text(getInstance().getParsing());
    warnOfTargetOnHost(Text);
    return true;
  }

  bool respell(decltype(needsRespelling) IsNeeded,
               decltype(respellOpenMp) Respell) {
    PrescannedSource Text(getInstance().getParsing());
    if (!IsNeeded(Text.Text))
      return true;
    const auto Statements = listStatements(Text);
    if (!Statements)
      return false;
    const auto Pieces = Respell(Text, *Statements);
    if (Pieces)
      Text.replace(*Pieces);
    else
      fail("Could not compile the directives in %0");
    return Pieces.has_value();
  }

  bool parse(PrescannedSource &Text, Translation &Steps) {
    if (Steps.needsRewrite()) {
      const auto Statements = listStatements(Text);
      if (!Statements)
        return false;
      Text.replace(Steps.rewrite(*Statements));
    }
    if (Steps.failed() ||
        !check(llvm::StringRef(Text.Text).contains("use_device")))
      return false;
    semantics::SemanticsContext &Context = getInstance().getSemanticsContext();
    if (const char *Folder = std::getenv(outline::FolderVariable)) {
      outline::Unit Whole = outlineOf(tree(), Context, Text.FixedForm);
      outline::write(Whole, Folder);
    }
    mendModuleFiles(listModuleFiles(Context, Context.globalScope()));
    Steps.setOverloads(
        findOverloads(Context.globalScope()),
        features().IsEnabled(common::LanguageFeature::CudaUnified));
    features().Enable(common::LanguageFeature::CudaUnified, false);
    listDeviceArguments(Context.globalScope(), Steps);
    takeDeviceData(Context.globalScope(), Steps);
    return generateRtTypeTables();
  }

  /// Parses and checks the text. If that fails, forgives what it can and tries
  /// again, so a valid file costs one pass.
  bool check(bool HasHostData) {
    parser::Messages &Pending = getInstance().getParsing().messages();
    parser::Messages FromPrescan;
    FromPrescan.Copy(Pending);
    const auto Parse = [&] {
      Pending.clear();
      Pending.Copy(FromPrescan);
      return runParse(/*emitMessages=*/false);
    };
    if (!Parse())
      return false;
    if (checksQuietly())
      return true;
    // Flang does not see `host_data`, nor the attribute of a selector or of a
    // component's parent, so let it pass any data to a `device` argument.
    features().Enable(
        common::LanguageFeature::CudaUnified,
        (HasHostData && takesCudaFortran()) ||
            hidesDeviceData(getInstance().getSemanticsContext().globalScope()));
    while (Parse()) {
      PrescannedSource Text(getInstance().getParsing());
      const std::vector<Fault> Faults = findFaults();
      if (llvm::any_of(Faults, passesExpressionToDevice))
        features().Enable(common::LanguageFeature::CudaUnified);
      const std::vector<Piece> Mended = forgiveFaults(Text, Faults);
      if (Mended.empty())
        return Parse() && runSemanticChecks();
      Text.replace(Mended);
    }
    return false;
  }

  /// Prints nothing if the checks fail.
  bool checksQuietly() {
    frontend::CompilerInstance &Instance = getInstance();
    std::string Said;
    llvm::raw_string_ostream Held(Said);
    llvm::raw_ostream &Stream = Instance.getSemaOutputStream();
    Instance.setSemaOutputStream(Held);
    Instance.getDiagnostics().setSuppressAllDiagnostics(true);
    const bool Passed = runSemanticChecks();
    Instance.getDiagnostics().setSuppressAllDiagnostics(false);
    Instance.setSemaOutputStream(Stream);
    if (Passed)
      Stream << Said;
    return Passed;
  }

  /// Uses up the parse tree. Flang's own run forgets the faults' places in the
  /// text when it prints them.
  std::vector<Fault> findFaults() {
    semantics::SemanticsContext &Context =
        getInstance().createNewSemanticsContext();
    semantics::Semantics(Context, tree()).Perform();
    std::vector<Fault> Found;
    for (const parser::Message &Each : Context.messages().messages())
      if (const auto *Place = std::get_if<parser::CharBlock>(&Each.location_);
          Place && Each.IsFatal())
        Found.push_back({{Place->begin(), Place->size()},
                         Each.ToString(),
                         declarationOf(Context, *Place)});
    return Found;
  }

  /// Where the variable that `Place` starts with is declared, or nothing.
  static std::string_view declarationOf(semantics::SemanticsContext &Context,
                                        parser::CharBlock Place) {
    const llvm::StringRef Name = llvm::StringRef(Place.begin(), Place.size())
                                     .take_while(parser::IsLegalInIdentifier);
    const semantics::Symbol *Found = nullptr;
    for (const semantics::Scope *At = &Context.globalScope(); At;) {
      if (const auto Entry = At->find({Name.data(), Name.size()});
          Entry != At->end())
        Found = &Entry->second->GetUltimate();
      const auto Inner = llvm::find_if(At->children(), [&](const auto &Each) {
        return Each.sourceRange().Contains(Place);
      });
      At = Inner == At->children().end() ? nullptr : &*Inner;
    }
    if (!Found || !Found->has<semantics::ObjectEntityDetails>() ||
        Found->test(semantics::Symbol::Flag::Implicit) ||
        Found->attrs().test(semantics::Attr::PARAMETER))
      return {};
    return {Found->name().begin(), Found->name().size()};
  }

  parser::Program &tree() {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the parse succeeded.
    return *getInstance().getParsing().parseTree();
  }

  bool lower(Translation &Steps) {
    if (RequestedAction == "-fsyntax-only")
      return true;
    frontend::CompilerInstance &Instance = getInstance();
    frontend::CompilerInvocation &Invocation = Instance.getInvocation();
    frontend::CodeGenOptions &CodeGen = Invocation.getCodeGenOpts();
    semantics::SemanticsContext &Context = Instance.getSemanticsContext();
    takeDeclarations(Context.globalScope(), Steps);
    takeTypes(Context.globalScope(), Steps);
    dropDeclarations(tree());

    fir::KindMapping Kinds(mlirCtx.get(), llvm::ArrayRef(fir::fromDefaultKinds(
                                              Context.defaultKinds())));
    auto Bridge = Fortran::lower::LoweringBridge::create(
        *mlirCtx, Context, Context.defaultKinds(), Context.intrinsics(),
        Context.targetCharacteristics(), Instance.getAllCookedSources(),
        Invocation.getTargetOpts().triple, Kinds, Invocation.getLoweringOpts(),
        Invocation.getFrontendOpts().envDefaults,
        Invocation.getFrontendOpts().features, Instance.getTargetMachine(),
        Invocation.getTargetOpts(), CodeGen);
    mlir::PassManager Passes(Bridge.getModule()->getName(),
                             mlir::OpPassManager::Nesting::Implicit);
    if (Context.IsEnabled(common::LanguageFeature::OpenMP)) {
      setOffloadModuleInterfaceAttributes(Bridge.getModule(),
                                          Invocation.getLangOpts());
      setOpenMPVersionAttribute(Bridge.getModule(),
                                Invocation.getLangOpts().OpenMPVersion);
      fir::createOpenMPFIRPassPipeline(
          Passes, {/*isTargetDevice=*/false, CodeGen.getDoConcurrentMapping()});
    }
    Bridge.lower(tree(), Context);
    mlirModule = Bridge.getModuleAndRelease();
    if (mlir::failed(Passes.run(*mlirModule))) {
      fail("Could not lower %0");
      return false;
    }

    if (!Steps.lowerHlfir(mlirModule->getOperation()) || Steps.failed() ||
        action == frontend::BackendActionTy::Backend_EmitHLFIR ||
        action == frontend::BackendActionTy::Backend_EmitFIR)
      return true;
    // Reports need lines, and a loop must stay one loop.
    const bool KeepLines =
        CodeGen.getDebugInfo() != llvm::codegenoptions::NoDebugInfo;
    if (!KeepLines)
      CodeGen.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
    CodeGen.LoopVersioning = false;
    generateLLVMIR();
    if (!llvmModule || Instance.getDiagnostics().hasErrorOccurred())
      return false;
    llvmModule->setDataLayout(Instance.getTargetMachine().createDataLayout());
    Steps.finish(*llvmModule, KeepLines);
    return true;
  }
};

/// A plugin cannot itself be a code generation action, so it runs one.
class PluginAction final : public frontend::PluginParseTreeAction {
  bool beginSourceFileAction() override { return true; }

  void executeAction() override {
    if (RequestedAction != "-E")
      return run(CompileAction());
    // The prescanner drops the directives that it is not told of, as comments.
    // The output may well be compiled with other flags.
    parser::Options &Options = getInstance().getInvocation().getFortranOpts();
    // Flang sets this for its own `-E`. It keeps the sentinel of `!$` lines.
    Options.prescanAndReformat = true;
    common::LanguageFeatureControl &Features = Options.features;
    Features.Enable(common::LanguageFeature::OpenACC);
    Features.Enable(common::LanguageFeature::OpenMP);
    Features.Enable(common::LanguageFeature::CUDA, takesCudaFortran());
    run(frontend::PrintPreprocessedAction());
  }

  void run(frontend::FrontendAction &&Action) {
    if (!Action.beginSourceFile(getInstance(), getCurrentInput()))
      return;
    llvm::consumeError(Action.execute());
    Action.endSourceFile();
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const frontend::FrontendPluginRegistry::Add<PluginAction>
    Registration("gangway", "Compile OpenACC with Gangway");

} // namespace
} // namespace gangway::fortran
