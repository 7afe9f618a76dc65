#include "codegen/overlap/Observers.h"

#include "region/DeviceLibrary.h"
#include "region/Markers.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gangway {
namespace {

bool isPartOfDirective(StringRef Callee) {
  return is_contained({"__gw_begin", "__gw_data", "__gw_read", "__gw_write",
                       "__gw_read_pointer", "__gw_send_output", "__gw_choose",
                       "__gw_choose_again", "__gw_may_fuse", "__gw_found_all",
                       "__gw_is_own_memory", "__gw_write_pointer",
                       "__gw_are_disjoint", "__gw_inspect",
                       "__gw_note_fallback", "__gw_if_readable",
                       "__gw_launch_described", "__gw_follow_device"},
                      Callee);
}

/// The runtime has waited for any kernel that uses the host's own memory. Tasks
/// that were made before a construct cannot depend on it.
bool staysWithinProcess(StringRef Callee) {
  return is_contained({"malloc", "calloc", "realloc", "free", "memcmp",
                       "strcmp", "strncmp", "strlen",
                       "_FortranACharacterCompareScalar1",
                       marker::OpenMpIsDevice, marker::OpenMpAwaitTasks},
                      Callee);
}

bool isHarmless(const IntrinsicInst &Call) {
  return !Call.doesNotReturn() &&
         (Call.onlyAccessesArgMemory() || Call.isAssumeLikeIntrinsic() ||
          is_contained({Intrinsic::stacksave, Intrinsic::stackrestore,
                        Intrinsic::prefetch},
                       Call.getIntrinsicID()));
}

} // namespace

Function *knownCalleeOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
                 !Call->isMustTailCall()
             ? Callee
             : nullptr;
}

bool Observers::contains(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return true;
  if (const auto *Builtin = dyn_cast<IntrinsicInst>(&I))
    return !isHarmless(*Builtin);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const Function *Callee = knownCalleeOf(I))
    return mayObserve(*Callee);
  const StringRef Name = Call->getCalledOperand()->getName();
  return !Call->getCalledFunction() || Call->isMustTailCall() ||
         !(isPartOfDirective(Name) || staysWithinProcess(Name) ||
           isMathFunction(Name));
}

bool Observers::mayObserve(const Function &F) {
  // A recursive function counts as one that does.
  if (const auto [Found, IsNew] = Known.try_emplace(&F, true); !IsNew)
    return Found->second;
  const bool Observes = any_of(
      instructions(F), [&](const Instruction &I) { return contains(I); });
  return Known[&F] = Observes;
}

} // namespace gangway
