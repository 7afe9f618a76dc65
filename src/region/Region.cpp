#include "region/Region.h"

#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace gangway {

std::optional<unsigned> inputNumber(Value *V) {
  if (const CallBase *Call = asCallTo(V, placeholder::Input))
    return constantArgument(*Call, 0);
  return std::nullopt;
}

Instruction *emitStorage(IRBuilderBase &B, Value *Bytes, const Twine &Name) {
  if (const auto *Fixed = dyn_cast<ConstantInt>(Bytes)) {
    constexpr uint64_t AnyAlignment = 16;
    AllocaInst *Local = createEntryAlloca(
        *B.GetInsertBlock()->getParent(),
        ArrayType::get(B.getInt8Ty(), Fixed->getZExtValue()), Name);
    Local->setAlignment(Align(AnyAlignment));
    B.CreateLifetimeStart(Local);
    return Local;
  }
  CallInst *Call = emitPlaceholder(B, placeholder::Storage, B.getPtrTy(), Bytes,
                                   MemoryEffects::inaccessibleMemOnly());
  Call->addRetAttr(Attribute::NoAlias);
  Call->setName(Name);
  return Call;
}

Instruction *emitHostRead(IRBuilderBase &Host, Type *T, Value *Address) {
  return emitPlaceholder(Host, placeholder::HostRead, T, Address,
                         MemoryEffects::readOnly());
}

Instruction *Region::addInput(llvm::Function &Code, Input In) {
  IRBuilder<> B(&Code.getEntryBlock(), Code.getEntryBlock().begin());
  CallInst *Call =
      emitPlaceholder(B, placeholder::Input, In.Host->getType(),
                      B.getInt32(Inputs.size()), MemoryEffects::none());
  Call->setName(In.Name);
  Inputs.push_back(std::move(In));
  return Call;
}

const Input *Region::inputOf(Value *V) const {
  const std::optional<unsigned> Number = inputNumber(V);
  return Number ? &Inputs[*Number] : nullptr;
}

uint64_t offsetInElement(const Input &Whole, Value *Pointer) {
  constexpr unsigned AddressBits = 64;
  // Subscripts move within a member, or from one struct to the next.
  SmallMapVector<Value *, APInt, 4> Subscripts;
  APInt Fixed(AddressBits, 0);
  for (; auto *Step = dyn_cast<GetElementPtrInst>(Pointer);
       Pointer = Step->getPointerOperand())
    Step->collectOffset(Step->getDataLayout(), AddressBits, Subscripts, Fixed);
  return mod(Fixed.getSExtValue(), int64_t(Whole.ElementBytes));
}

const Member *Region::memberAt(const Input &Whole, Value *Pointer) const {
  if (Whole.Struct < 0 || Whole.ElementBytes == 0 ||
      inputOf(getUnderlyingObject(Pointer, 0)) != &Whole)
    return nullptr;
  const uint64_t Offset = offsetInElement(Whole, Pointer);
  for (const Member &Part : Construct.D->Structs[Whole.Struct])
    if (Offset >= Part.Offset && Offset < Part.Offset + Part.Bytes)
      return &Part;
  return nullptr;
}

std::string Region::nameAt(const Input &Whole, Value *Pointer) const {
  const Member *Part = memberAt(Whole, Pointer);
  if (!Part)
    return Whole.Name;
  if (Construct.D->Fortran)
    return Whole.Name + "%" + Part->Name;
  const bool IsTarget = Whole.Map == Mapping::Target || Whole.Name == "this";
  return Whole.Name + (IsTarget ? "->" : ".") + Part->Name;
}

bool Region::allows(StringRef Transformation) const {
  return Opts->allows(Transformation);
}

bool Region::declaresIndependent(const LoopDirective &Loop) const {
  const Directive &D = *Loop.D;
  if (D.has(ClauseKind::Seq) || D.has(ClauseKind::Auto))
    return false;
  // An orphaned loop belongs to its routine, whichever construct calls that.
  const bool InKernels =
      is(DirectiveKind::Kernels) && D.Function == Construct.D->Function;
  return !InKernels || D.has(ClauseKind::Independent);
}

bool Region::isLaunchValue(Value *V) const {
  if (isRoutine())
    return isa<ConstantInt>(V);
  // The host does not know device addresses yet, but null stays null.
  return isExpressionOf(V, [&](Value *Leaf) {
    if (auto *Test = dyn_cast<ICmpInst>(Leaf);
        Test && isa<ConstantPointerNull>(Test->getOperand(1)))
      return inputOf(Test->getOperand(0)) != nullptr;
    const Input *In = inputOf(Leaf);
    return In && In->Map == Mapping::None;
  });
}

Value *Region::emitOnHost(IRBuilderBase &Host, Value *V) const {
  return cloneExpression(Host, V, [&](Value *Leaf) {
    const Input *In = inputOf(Leaf);
    return In ? In->Host : nullptr;
  });
}

} // namespace gangway
