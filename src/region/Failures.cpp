#include "region/Failures.h"

#include "region/DeviceLibrary.h"
#include "region/Diagnostics.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gangway {

/// Nothing if the call is no failure that can be described here.
static std::optional<std::string> describeFailure(const CallInst &Call) {
  if (!isa<Function>(Call.getCalledOperand()))
    return std::nullopt;
  const StringRef Name = Call.getCalledOperand()->getName();
  if (StringRef Condition;
      Name == "__assert_fail" && Call.arg_size() > 0 &&
      getConstantStringInfo(Call.getArgOperand(0), Condition))
    return "the assertion '" + Condition.str() + "' failed";
  if (!isFailureFunction(Name))
    return std::nullopt;
  if (Name == "__cxa_allocate_exception" || Name.starts_with("__cxa_throw"))
    return "an exception was thrown";
  const std::string Callee = demangle(Name);
  return "'" + Callee.substr(0, Callee.find('(')) + "' was called";
}

void emitFailure(IRBuilderBase &B, const Twine &Message) {
  emitCall(B, "__gw_fail", B.getVoidTy(), B.CreateGlobalString(Message.str()))
      ->setDoesNotReturn();
}

void stopAtFailures(Function &F) {
  for (BasicBlock &Block : F) {
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
    for (Instruction &I : Block) {
      auto *Call = dyn_cast<CallInst>(&I);
      const auto What = Call ? describeFailure(*Call) : std::nullopt;
      if (!What)
        continue;
      IRBuilder<> B(Call);
      const Location Where = locationOf(*Call);
      emitFailure(B, Where.File + ":" + Twine(Where.Line) +
                         ": error: " + *What + " in a kernel");
      changeToUnreachable(Call);
      break;
    }
  }
  removeUnreachableBlocks(F);
  F.setPersonalityFn(nullptr);
}

} // namespace gangway
