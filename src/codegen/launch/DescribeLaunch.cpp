#include "codegen/launch/DescribeLaunch.h"

#include "abi/Overlap.h"
#include "codegen/gpu/Mirror.h"
#include "codegen/gpu/Steering.h"
#include "prepare/HostAddresses.h"
#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway {
namespace {

bool endsWithOutputs(Function &Code, const BandTable &Bands,
                     const Geometry &G) {
  return hasWholeWords(Code.getReturnType()) &&
         (!G.ManyGangs || !callsTo(Code, placeholder::OverGangs).empty() ||
          any_of(Bands.callsIn(Code), [&](const CallBase *Nest) {
            return Bands.of(Nest)->EndsGangs;
          }));
}

} // namespace

LaunchDescription::LaunchDescription(const Region &R, const LaunchFacts &Facts,
                                     Function &Code, const BandTable &Bands,
                                     const KernelShape &S, const Geometry &G)
    : R(R), Facts(Facts) {
  const auto Add = [&](uint32_t Flag, StringRef Switch, bool Applies) {
    Flags |= Applies && R.allows(Switch) ? Flag : 0;
  };
  const bool MayBeContained =
      Facts.Effects.IsContained != ConstantInt::getFalse(Code.getContext());
  const bool IsSync = !R.Construct.D->has(ClauseKind::Async);
  const bool HasOutputs = !Code.getReturnType()->isEmptyTy();
  const bool Mirrors =
      S.isFlat() && mayMirror(*Bands.of(Bands.callsIn(Code).front()), S);
  const bool Covers = G.ManyGangs && !Mirrors && !S.ExactGangs &&
                      !callsGangRoutine(Code) &&
                      (!S.isFlat() || !S.Axes.back().Gangs);
  const auto &Stores = Facts.Effects.Stores;
  if (S.isFlat()) {
    Axis = S.Axes.size() - 1;
    Slowest = S.Axes.back().Loops.back();
  }
  Flags |= Stores ? abi::ListsStores : 0;
  if (any_of(R.Inputs, [](const Input &In) {
        return In.Map == Mapping::None && In.Host &&
               In.Host->getType()->isPointerTy();
      }))
    Flags |= abi::UsesDevicePointers;
  Add(abi::Steerable | abi::Reversible, "alternate", Covers);
  Add(abi::Mirrors, "alternate", Mirrors);
  Add(abi::Steerable | abi::Sliceable, "slices",
      Covers && S.isFlat() && IsSync && !HasOutputs && Stores &&
          any_of(*Stores, [](const StoreShape &To) { return To.Offset; }));
  // Lanes that go on to signal after nested loops take half as many registers
  // again, which costs a large kernel far more than a small one would gain.
  const bool NeedsRegisters = S.takesLightPoints() && S.Axes.size() > 1;
  Add(abi::Signals, "signals",
      MayBeContained && IsSync && !HasOutputs && !NeedsRegisters);
  Add(abi::Replayable, "graphs", MayBeContained && !HasOutputs);
  Add(abi::EndsWithOutputs, "signals",
      MayBeContained && endsWithOutputs(Code, Bands, G));
  Add(abi::Chains, "chains",
      GpuTarget(R.Opts->Capabilities).Oldest.HasDependentLaunch);
}

Function &LaunchDescription::steer(Function &Kernel) const {
  return addSteering(Kernel, Flags, Axis);
}

Value *LaunchDescription::emitStores(IRBuilderBase &B,
                                     ArrayRef<StoreShape> Stores) const {
  const HostRecord All(B, Stores.size() * sizeof(abi::Store));
  for (const auto [Index, Store] : enumerate(Stores)) {
    const auto Set = [&, At = Index * sizeof(abi::Store)](
                         size_t Field, Value *V) { All.set(B, At + Field, V); };
    Set(offsetof(abi::Store, Base), Facts.Bound[Store.Input].Passed);
    Set(offsetof(abi::Store, Flags), B.getInt32(Store.Fills ? abi::Fills : 0));
    Set(offsetof(abi::Store, Bytes),
        Store.Offset ? Store.Bytes : B.getInt64(0));
    if (!Store.Offset)
      continue;
    Set(offsetof(abi::Store, Offset), Store.Offset);
    for (unsigned Place = 0; Place < abi::StoreRank; ++Place) {
      const unsigned Loop = (Slowest + 1 + Place) % abi::StoreRank;
      const bool Exists = Loop < Store.Counts.size();
      Set(offsetof(abi::Store, Counts) + (Place * sizeof(int64_t)),
          Exists ? Store.Counts[Loop] : B.getInt64(1));
      Set(offsetof(abi::Store, Strides) + (Place * sizeof(int64_t)),
          Exists ? Store.Strides[Loop] : B.getInt64(0));
    }
  }
  return All.at(B, 0);
}

Value *LaunchDescription::emit(IRBuilderBase &B) const {
  const KernelEffects &Known = Facts.Effects;
  Value *Null = Constant::getNullValue(B.getPtrTy());
  Value *Source = Null;
  if (const std::optional<StoreShape> &From = Known.CopiesFrom)
    Source = B.CreateSelect(
        B.CreateIsNull(From->Bytes), Null,
        B.CreatePtrAdd(Facts.Bound[From->Input].Passed, From->Offset));
  const HostRecord Record(B, sizeof(abi::Effects));
  Record.set(B, offsetof(abi::Effects, Flags),
             B.CreateSelect(Known.IsContained,
                            B.getInt32(Flags | abi::Contained),
                            B.getInt32(Flags)));
  Record.set(B, offsetof(abi::Effects, Axis), B.getInt32(Axis));
  Record.set(B, offsetof(abi::Effects, NumStores),
             B.getInt64(Known.Stores ? Known.Stores->size() : 0));
  Record.set(B, offsetof(abi::Effects, Stores),
             Known.Stores ? emitStores(B, *Known.Stores) : Null);
  const bool ListsLoads = Known.Loads && (Flags & abi::Sliceable) != 0;
  Record.set(B, offsetof(abi::Effects, Loads),
             ListsLoads ? emitStores(B, *Known.Loads) : Null);
  Record.set(B, offsetof(abi::Effects, NumLoads),
             B.getInt64(ListsLoads ? Known.Loads->size() : 0));
  Record.set(B, offsetof(abi::Effects, CopiesFrom), Source);
  return Record.at(B, 0);
}

void LaunchDescription::report(unsigned Line, bool MayFuse) const {
  SmallVector<StringRef> Means;
  for (const auto &[Mask, Text] :
       {std::pair<uint32_t, StringRef>(abi::Reversible | abi::Mirrors,
                                       "alternate"),
        {abi::Chains, "chains"},
        {abi::Replayable, "graphs"},
        {abi::Signals | abi::EndsWithOutputs, "signals"},
        {abi::Sliceable, "slices"}})
    if ((Flags & Mask) != 0)
      Means.push_back(Text);
  for (const StringRef Kind : {"fusion", "halo-fusion", "shared-launches"})
    if (MayFuse && R.allows(Kind))
      Means.push_back(Kind);
  if (Facts.Out && !Means.empty() && (R.Opts->Targets & abi::TargetGpu) != 0)
    Facts.Out->add(R.Function, Line, "Launch may use: " + join(Means, ", "));
}

bool callsGangRoutine(Function &Code) {
  return any_of(instructionsOf<CallBase>(Code), [](const CallBase *Call) {
    return (levelsOfCall(*Call) & GangLevel) != 0;
  });
}

bool hasWholeWords(const Type *Outputs) {
  const auto *Fields = dyn_cast<StructType>(Outputs);
  return Fields && !Fields->isEmptyTy() && Fields->containsHomogeneousTypes() &&
         is_contained({32U, 64U},
                      Fields->getElementType(0)->getScalarSizeInBits());
}

void sendOutputs(CallBase &Kernel, Value *Handle) {
  SmallVector<std::pair<CallBase *, unsigned>> Results;
  for (User *U : Kernel.users()) {
    auto *Output = dyn_cast<ExtractValueInst>(U);
    if (!Output || Output->getNumIndices() != 1)
      return;
    for (const Use &Put : Output->uses()) {
      CallBase *Result = asCallTo(Put.getUser(), placeholder::Result);
      if (!Result || Put.getOperandNo() != 1 || givesPointer(*Result) ||
          Result->hasFnAttr(BoundAttribute))
        return;
      Results.emplace_back(Result, Output->getIndices()[0]);
    }
  }
  const DataLayout &Layout = Kernel.getDataLayout();
  IRBuilder<> B(&Kernel);
  for (const auto &[Result, Index] : Results) {
    auto *Outputs = cast<StructType>(Kernel.getType());
    emitCall(
        B, "__gw_send_output", B.getVoidTy(),
        {Handle, Result->getArgOperand(0),
         B.getInt64(Layout.getStructLayout(Outputs)->getElementOffset(Index)),
         B.getInt64(Layout.getTypeStoreSize(Outputs->getElementType(Index)))});
    Result->eraseFromParent();
  }
}

} // namespace gangway
