#include "region/Diagnostics.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gangway {
namespace {

std::string describe(const Location &Where) {
  return (Where.File + ":" + Twine(Where.Line) + ":" + Twine(Where.Column))
      .str();
}

DebugLoc toDebugLoc(LLVMContext &Context, const Location &Where) {
  DIFile *File = DIFile::get(Context, Where.File, "");
  DISubprogram *Scope = DISubprogram::get(
      Context, File, "", "", File, Where.Line, nullptr, 0, nullptr, 0, 0,
      DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  return DILocation::get(Context, Where.Line, Where.Column, Scope);
}

} // namespace

Location locationOf(const DILocation *Place) {
  if (!Place)
    return {};
  // Clang moves what a path shares with the working directory out of its name.
  SmallString<128> File(Place->getFilename());
  const DICompileUnit *Unit = Place->getScope()->getSubprogram()->getUnit();
  if (Unit && Unit->getDirectory() != Place->getDirectory() &&
      !Place->getDirectory().empty())
    sys::path::make_absolute(Place->getDirectory(), File);
  return {File.str().str(), Place->getLine(), Place->getColumn()};
}

Location locationOf(const Instruction &I) {
  for (const Instruction *Near = &I; Near; Near = Near->getNextNode())
    if (const DebugLoc &Place = Near->getDebugLoc(); Place && Place.getLine())
      return locationOf(Place.get());
  return {};
}

void Diagnostics::report(const Location &Where, const Twine &Message,
                         bool IsError) {
  Failed |= IsError;
  // The compiler would drop the warning for `-w`, but not its notes.
  Repeated = IsMuted || (!IsError && M.getNamedMetadata("gangway.quiet")) ||
             !Said.insert((describe(Where) + Message).str()).second;
  if (Repeated)
    return;
  // LLVM wants a function to blame, but the place says all.
  Function *Blamed = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      Function::ExternalLinkage, "OpenACC", M);
  M.getContext().diagnose(DiagnosticInfoUnsupported(
      *Blamed, Message, toDebugLoc(M.getContext(), Where),
      IsError ? DS_Error : DS_Warning));
  Blamed->eraseFromParent();
}

void Diagnostics::error(const Location &Where, const Twine &Message) {
  report(Where, Message, true);
}

void Diagnostics::warning(const Location &Where, const Twine &Message) {
  report(Where, Message, false);
}

void Diagnostics::note(const Location &Where, const Twine &Message) {
  // Clang's handler for back-end diagnostics takes no notes.
  if (!Repeated)
    errs() << describe(Where) << ": note: " << Message << "\n";
}

void Diagnostics::error(const Instruction &I, const Twine &Message) {
  error(locationOf(I), Message);
  noteInlinedCalls(I);
}

void Diagnostics::noteInlinedCalls(const Instruction &I) {
  const DILocation *Place = I.getDebugLoc().get();
  for (; Place && Place->getInlinedAt(); Place = Place->getInlinedAt()) {
    const StringRef Callee = Place->getScope()->getSubprogram()->getName();
    // A kernel stands around its code as if it had called that.
    const bool IsKernel =
        !Place->getInlinedAt()->getInlinedAt() &&
        Place->getInlinedAtScope()->getSubprogram()->isArtificial();
    if (!Callee.empty() && !Callee.starts_with("__") && !IsKernel)
      note(locationOf(Place->getInlinedAt()),
           "'" + Callee + "' is called here");
  }
}

} // namespace gangway
