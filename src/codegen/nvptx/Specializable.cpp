#include "codegen/nvptx/Specializable.h"

#include "abi/Overlap.h"
#include "abi/Specialization.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/Iterations.h"
#include "codegen/nvptx/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gangway::nvptx {
namespace {

const StructLayout &layoutOf(const Function &Kernel) {
  return *Kernel.getDataLayout().getStructLayout(
      StructType::get(Kernel.getContext(), Kernel.getFunctionType()->params()));
}

bool steersCode(Argument &Integer) {
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(&Integer);
  for (size_t Next = 0; Next < Derived.size(); ++Next)
    for (User *U : Derived[Next]->users()) {
      const auto *I = cast<Instruction>(U);
      if (isa<GetElementPtrInst, CallBase>(I) || I->isTerminator() ||
          I->isIntDivRem())
        return true;
      if (I->getType()->isIntOrPtrTy())
        Derived.insert(U);
    }
  return false;
}

/// Takes each of the user's loops to run a few times.
uint64_t weightOf(Function &Kernel) {
  constexpr uint64_t TypicalTrips = 8;
  constexpr uint64_t MostRepeats = 512;
  const LoopInfo Loops{DominatorTree(Kernel)};
  uint64_t Weight = 0;
  for (const BasicBlock &Block : Kernel) {
    uint64_t Repeats = 1;
    for (const Loop *L = Loops.getLoopFor(&Block); L; L = L->getParentLoop())
      if (hasUnrollTransformation(L) != TM_SuppressedByUser)
        Repeats = std::min(Repeats * TypicalTrips, MostRepeats);
    Weight += Repeats * Block.size();
    for (const Instruction &I : Block)
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Weight += Repeats * Call->getCalledFunction()->getInstructionCount();
  }
  return Weight;
}

template <typename Record> void append(std::string &To, const Record &One) {
  To.append(reinterpret_cast<const char *>(&One), sizeof One);
}

std::string describe(Function &Kernel, Function *Iteration, uint64_t Number) {
  const SmallVector<Argument *> Parameters = findFactParameters(Kernel);
  if (Iteration) {
    Iteration->setName(iterationName(Number));
    for (const auto [Place, Parameter] : enumerate(Parameters))
      Iteration->addParamAttr(
          Parameter->getArgNo(),
          Attribute::get(Kernel.getContext(), FactAttribute, utostr(Place)));
  }
  std::string Bytes;
  append(Bytes, abi::KernelFacts{weightOf(Kernel), Iteration ? Number : 0,
                                 Parameters.size()});
  for (const Argument *Parameter : Parameters) {
    Type *T = Parameter->getType();
    append(
        Bytes,
        abi::ParameterFact{
            uint32_t(layoutOf(Kernel).getElementOffset(Parameter->getArgNo())),
            T->isPointerTy()
                ? 0
                : uint32_t(divideCeil(T->getIntegerBitWidth(), 8))});
  }
  return Bytes + Kernel.getName().str();
}

} // namespace

SmallVector<Argument *> findFactParameters(Function &Kernel) {
  const StructLayout &Layout = layoutOf(Kernel);
  SmallVector<Argument *> Integers;
  SmallVector<Argument *> Pointers;
  for (Argument &Parameter : Kernel.args()) {
    const uint64_t Offset = Layout.getElementOffset(Parameter.getArgNo());
    Type *T = Parameter.getType();
    if (Offset < sizeof(abi::ArgumentHeader) || Parameter.use_empty() ||
        Offset + sizeof(abi::Steering) >= Layout.getSizeInBytes())
      continue;
    if (T->isPointerTy())
      Pointers.push_back(&Parameter);
    else if (T->isIntegerTy() && T->getIntegerBitWidth() <= 64 &&
             steersCode(Parameter))
      Integers.push_back(&Parameter);
  }
  append_range(Integers, Pointers);
  Integers.truncate(std::min<size_t>(Integers.size(),
                                     abi::MostFacts - abi::FirstParameterFact));
  return Integers;
}

void addPartsForSpecializing(ImageWriter &Image, Module &M,
                             const Options &Opts) {
  // One kernel could leave a function's address for another to call.
  if (any_of(M, [](const Function &F) { return F.hasAddressTaken(); }))
    return;
  SmallVector<const GlobalValue *> Imports;
  for (const Function &F : M)
    if (isImport(F))
      Imports.push_back(&F);
  const SmallVector<Function *> Tied = findKernelsThatReach(M, Imports);
  StringMap<Function *> Iterations;
  for (Function &F : make_filter_range(M, isIteration))
    Iterations[F.getFnAttribute(IterationAttribute).getValueAsString()] = &F;
  uint64_t Kernels = 0;
  for (Function &F : M)
    if (F.hasFnAttribute(KernelAttribute) && !is_contained(Tied, &F))
      Image.add(abi::PartKind::Facts,
                describe(F, Iterations.lookup(F.getName()), ++Kernels));
  if (Kernels == 0)
    return;
  Image.addBitcode(abi::PartKind::Specializable, M);
  Image.addNames(abi::PartKind::Tools, {Opts.Specializer, Opts.Ptxas});
}

} // namespace gangway::nvptx
