#include "specialize/fuse/FusedKernel.h"

#include "abi/Overlap.h"
#include "abi/Specialization.h"
#include "codegen/gpu/Steering.h"
#include "codegen/kernel/Finish.h"
#include "codegen/nvptx/DeviceImage.h"
#include "region/IRUtils.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway::fuse {
namespace {

constexpr StringLiteral DenormalsAttribute = "denormal-fp-math-f32";

auto usedScalars(const Stage &S) {
  return make_filter_range(
      zip(drop_begin(S.Code->args(), Rank + S.Arrays.size()), S.Scalars),
      [](const auto &Scalar) { return !std::get<0>(Scalar).use_empty(); });
}

} // namespace

FusedKernel::FusedKernel(Module &M, const Sequence &Launches, int64_t First)
    : B(M.getContext()), Launches(Launches), First(First),
      Body(Function::Create(FunctionType::get(B.getVoidTy(), false),
                            Function::ExternalLinkage, "", M)) {
  if (const Attribute Mode =
          Launches[First].Code->getFnAttribute(DenormalsAttribute);
      Mode.isValid())
    Body->addFnAttr(Mode);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Body));
  B.SetInsertPoint(B.CreateRetVoid());
}

Value *FusedKernel::input(Type *T, const abi::Rule::Piece &From) {
  const auto Key = [](const abi::Rule::Piece &P) {
    return std::tuple(P.From, P.Launch, P.Array, P.IsSpare);
  };
  for (const auto &[Known, Its] : Inputs)
    if (Key(Its) == Key(From))
      return Known;
  return Inputs
      .emplace_back(
          new FreezeInst(PoisonValue::get(T), "", Body->front().begin()), From)
      .first;
}

Value *FusedKernel::array(int64_t Array, bool IsOtherCopy) {
  return input(B.getPtrTy(), {0, sizeof(void *), 0, abi::NoIndex, Array,
                              IsOtherCopy ? 1 : 0});
}

SmallVector<std::pair<Instruction *, unsigned>>
FusedKernel::run(const Stage &S, int64_t Launch, const Position &Iteration) {
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : S.Code->args())
    Arguments.push_back(PoisonValue::get(Parameter.getType()));
  for (const unsigned Axis : seq(Rank)) {
    Value *K = B.CreateZExt(Iteration[Axis], B.getInt64Ty());
    Arguments[S.Counters[Axis]] =
        S.IsReversed[Axis] ? B.CreateSub(B.getInt64(S.Counts[Axis] - 1), K) : K;
  }
  // Only a stage that copies an array has it twice.
  for (const auto [Index, Array] : enumerate(S.Arrays))
    if (!S.Code->getArg(Rank + Index)->use_empty())
      Arguments[Rank + Index] =
          array(Array, Index != 0 && S.Arrays[0] == Array);
  for (const auto [Parameter, Place] : usedScalars(S))
    Arguments[Parameter.getArgNo()] = input(
        Parameter.getType(), {0, Place.Bytes, Place.Offset, Launch - First});

  Instruction *Next = &*B.GetInsertPoint();
  inlineOwnCall(*B.CreateCall(S.Code, Arguments));
  B.SetInsertPoint(Next);
  SmallVector<std::pair<Instruction *, unsigned>> Accesses;
  for (Instruction &I : instructions(*Body))
    if (const std::optional<unsigned> Number = accessNumberOf(I)) {
      Accesses.emplace_back(&I, *Number);
      I.setMetadata(AccessMetadata, nullptr);
    }
  return Accesses;
}

void FusedKernel::finish(abi::Rule::Step &Step, bool SharesArrays) {
  SmallVector<Type *> Types;
  for (const auto &[StandIn, Piece] : Inputs)
    Types.push_back(StandIn->getType());
  Function &Kernel = addSteering(
      changeType(*Body, FunctionType::get(B.getVoidTy(), Types, false)),
      Launches.Speed.Device.HasDependentLaunch ? abi::Chains : 0, 0);
  const StructLayout &Places = *Kernel.getDataLayout().getStructLayout(
      StructType::get(B.getContext(), Kernel.getFunctionType()->params()));
  for (const auto [Parameter, Input] : zip(Kernel.args(), Inputs)) {
    auto &[StandIn, Piece] = Input;
    replaceAndErase(StandIn, &Parameter);
    Piece.To = int64_t(Places.getElementOffset(Parameter.getArgNo()));
    Step.Pieces.push_back(Piece);
    if (Piece.Array == abi::NoIndex)
      continue;
    Parameter.addAttr(Attribute::getWithAlignment(
        B.getContext(), commonAlignment(Align(abi::MostAlignment),
                                        Launches.T.Arrays[Piece.Array].Phase)));
    // LLVM moves accesses through such a pointer across barriers.
    if (!SharesArrays)
      Parameter.addAttr(Attribute::NoAlias);
  }
  Step.Pieces.push_back({int64_t(Places.getElementOffset(Inputs.size())),
                         sizeof(abi::Steering), Launches[First].SteeringOffset,
                         0});
  Kernel.setName(abi::fusedKernelName(Step.Kernel));
  Kernel.setCallingConv(CallingConv::PTX_Kernel);
  Kernel.addFnAttr(KernelAttribute);
  Kernel.addFnAttr("nvvm.maxntid",
                   utostr(size_t{Step.Block[0]} * Step.Block[1]));
}

bool fitOneKernel(const Sequence &Launches, Stretch Group) {
  constexpr int64_t MostBytes = 4096;
  constexpr int64_t Slot = 16;
  int64_t Bytes = int64_t(sizeof(abi::Steering)) +
                  (Slot * int64_t(Launches.T.Arrays.size()));
  const auto ModeOf = [&](int64_t Launch) {
    return Launches[Launch].Code->getFnAttribute(DenormalsAttribute);
  };
  for (const int64_t Launch : Group.launches()) {
    if (ModeOf(Launch) != ModeOf(Group.First))
      return false;
    for (const auto [Parameter, Place] : usedScalars(Launches[Launch]))
      Bytes += Place.Bytes + std::max(Place.Bytes, Slot / 2);
  }
  return Bytes <= MostBytes;
}

} // namespace gangway::fuse
