#include "analysis/RoutineSummary.h"

using namespace llvm;

namespace gangway {

static GlobalVariable *summaryNamed(Module &M, const Twine &Name,
                                    GlobalValue::LinkageTypes Linkage,
                                    Constant *Words) {
  Type *T = ArrayType::get(Type::getInt64Ty(M.getContext()), 2);
  return M.getOrInsertGlobal(Name.str(), T, [&] {
    return new GlobalVariable(M, T, true, Linkage, Words, Name);
  });
}

static Constant *wordsOf(LLVMContext &Context, uint64_t Effects,
                         uint64_t Atomics) {
  return ConstantDataArray::get(Context, ArrayRef({Effects, Atomics}));
}

static std::string summaryNameOf(const Function &Routine) {
  return (Routine.getName() + "_acc_routine_effects").str();
}

GlobalVariable *defineSummary(Function &Routine, const Accesses &Memory) {
  uint64_t Atomics = 0;
  for (const Access &A : Memory.all())
    for (Value *Object : A.Objects)
      if (const auto *Parameter = dyn_cast<Argument>(Object);
          Parameter && Parameter->getArgNo() < RoutineParameterBits &&
          A.Writes && A.At->isAtomic())
        Atomics |= uint64_t(1) << Parameter->getArgNo();
  return summaryNamed(
      *Routine.getParent(), summaryNameOf(Routine),
      GlobalValue::ExternalLinkage,
      wordsOf(Routine.getContext(), summarizeRoutine(Memory), Atomics));
}

Value *emitSummary(IRBuilderBase &Host, Function &Routine, SummaryWord Word) {
  Module &M = *Routine.getParent();
  Value *Own = summaryNamed(M, summaryNameOf(Routine),
                            GlobalValue::ExternalWeakLinkage, nullptr);
  Value *Unknown =
      summaryNamed(M, "gangway.any_effect", GlobalValue::PrivateLinkage,
                   wordsOf(M.getContext(), UINT64_MAX, 0));
  Type *I64 = Host.getInt64Ty();
  return Host.CreateLoad(
      I64, Host.CreateConstGEP1_64(
               I64, Host.CreateSelect(Host.CreateIsNull(Own), Unknown, Own),
               uint64_t(Word)));
}

} // namespace gangway
