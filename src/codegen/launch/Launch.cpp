#include "codegen/launch/Launch.h"

#include "abi/Overlap.h"
#include "codegen/cpu/CpuKernel.h"
#include "codegen/gpu/GpuLowering.h"
#include "codegen/gpu/LoadEarly.h"
#include "codegen/kernel/Finish.h"
#include "codegen/launch/Geometry.h"
#include "codegen/launch/Iteration.h"
#include "codegen/nvptx/DeviceImage.h"
#include "prepare/InlineCallees.h"
#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway {
namespace {

StructType *argumentsOf(const Function &Kernel) {
  return StructType::get(Kernel.getContext(),
                         Kernel.getFunctionType()->params());
}

/// `void (const void *Arguments)`, as the runtime calls it.
Function *createEntry(Function &Kernel) {
  IRBuilder<> B(Kernel.getContext());
  Function *Entry = createWorkingCopy(
      Kernel, FunctionType::get(B.getVoidTy(), B.getPtrTy(), false));
  Entry->setName(Kernel.getName() + ".entry");
  B.SetInsertPoint(&Entry->getEntryBlock());
  StructType *Layout = argumentsOf(Kernel);
  SmallVector<Value *> Arguments;
  for (const auto [Index, T] : enumerate(Layout->elements()))
    Arguments.push_back(
        B.CreateLoad(T, B.CreateStructGEP(Layout, Entry->getArg(0), Index)));
  B.CreateCall(&Kernel, Arguments)->setIsNoInline();
  B.CreateRetVoid();
  return Entry;
}

/// As nvc names kernels, with what tells one file's from another's.
std::string nameKernel(const Module &M, const LaunchRequest &Request,
                       StringRef ModuleId) {
  constexpr size_t IdDigits = 8;
  std::string Stem = Request.R.Function;
  std::ranges::replace_if(Stem, [](char C) { return !isAlnum(C); }, '_');
  Stem = (Stem + "_" + Twine(Request.Code.Where.Line) + "_gpu_" +
          ModuleId.take_front(IdDigits))
             .str();
  std::string Name = Stem;
  for (unsigned Again = 1; M.getNamedValue(Name); ++Again)
    Name = Stem + "_" + utostr(Again);
  return Name;
}

bool hasBarriers(Function &Kernel) {
  return any_of(instructionsOf<CallBase>(Kernel), [](const CallBase *Call) {
    return Call->isConvergent() || levelsOfCall(*Call) != 0;
  });
}

/// LLVM stops inferring this once a kernel tests a pointer's alignment, and the
/// read-only cache needs it.
void markReadOnly(Function &Kernel) {
  const Region None;
  const Accesses Memory(None, Kernel, false);
  for (Argument &Pointer : Kernel.args())
    if (Pointer.hasNoAliasAttr() && !Memory.escapes(&Pointer) &&
        none_of(Memory.all(), [&](const Access &A) {
          return A.Writes && is_contained(A.Objects, &Pointer);
        }))
      Pointer.addAttr(Attribute::ReadOnly);
}

/// Says among how many lanes a multiprocessor's registers are divided.
void boundRegisters(Function &Kernel, const KernelShape &S, const Geometry &G) {
  // Told only a gang's size, `ptxas` spills a lane's points to fit more gangs.
  // A gang of this size fits, whatever registers it takes.
  if (S.takesLightPoints() && G.MaxLanes <= DefaultBlockLanes)
    return;
  Kernel.addFnAttr("nvvm.maxntid", utostr(G.MaxLanes));
  if (S.Resident != 0)
    Kernel.addFnAttr("nvvm.minctasm", utostr(S.Resident));
}

bool onlyGivesOutputs(const Launch &L) {
  if (!hasWholeWords(L.Call.getType()))
    return false;
  return none_of(instructions(*L.Request.Code.F), [&](const Instruction &I) {
    const Band *Nest = L.Request.Bands.of(&I);
    return Nest ? Nest->WritesMemory : I.mayWriteToMemory();
  });
}

void markUnaliased(const Launch &L, Function &Kernel,
                   function_ref<bool(unsigned)> IfWritten) {
  for (const auto [Index, Use] : enumerate(L.Request.Pointers))
    if (Use == PointerUse::ReadAlone ||
        (Use == PointerUse::WrittenAlone && IfWritten(Index)))
      Kernel.addParamAttr(FirstInputParameter + Index, Attribute::NoAlias);
}

bool usedByTheBandAlone(const Launch &L, unsigned Index) {
  const CallBase *Nest = L.Request.Bands.callsIn(*L.Request.Code.F).front();
  const auto LeadsToNest = [&](const User *U) {
    return U == Nest || (isa<GetElementPtrInst>(U) && U->hasOneUser() &&
                         U->user_back() == Nest);
  };
  return !isInCycle(*Nest->getParent()) &&
         all_of(L.Request.Code.F->getArg(Index)->users(), LeadsToNest);
}

void describeGeometry(Launch &L) {
  IRBuilder<> &B = L.B;
  for (const unsigned Axis : {0, 1, 2}) {
    L.Record.set(B, offsetof(abi::Launch, Grid) + (Axis * sizeof(int64_t)),
                 L.G.Grid[Axis]);
    L.Record.set(B, offsetof(abi::Launch, Block) + (Axis * sizeof(uint32_t)),
                 B.CreateTrunc(L.G.Block[Axis], B.getInt32Ty()));
  }
  L.Record.set(B, offsetof(abi::Launch, BlocksPerMultiprocessor),
               B.getInt32(L.S.GangsPerMultiprocessor));
  L.Record.set(B, offsetof(abi::Launch, ExactGangs), L.G.ExactGangs);
  L.Record.set(B, offsetof(abi::Launch, CpuGangs), L.G.CpuGangs);
}

} // namespace

Launch::Launch(CallBase &Call, const LaunchRequest &Request,
               const KernelShape &S, CpuCode &Cpu)
    : Call(Call), Request(Request), S(S), Cpu(Cpu), B(&Call),
      Record(B, sizeof(abi::Launch)),
      G(emitGeometry(B, Call, S, Request.Bands,
                     GpuTarget(Request.R.Opts->Capabilities).Planned)),
      Description(Request.R, Request.Overlap, *Request.Code.F, Request.Bands, S,
                  G),
      Name(nameKernel(*Call.getModule(), Request,
                      Request.Constants.moduleId())) {
  Value *Unset = Constant::getNullValue(B.getPtrTy());
  Arguments = {Unset, Unset, G.Points};
  append_range(Arguments, Call.args());
  for (const StagedRow &Row : S.StagedRows)
    append_range(Arguments, Row.Values);
}

void lowerForGpu(Launch &L) {
  L.MayFuse = mayFuseAtRunTime(L);
  GpuLowering Lower(L.Request.Bands,
                    L.G.MaxLanes == 1 ? Team::Lane : Team::Block, L.S,
                    L.MayFuse);
  L.Gpu = Lower.lowerKernel(*L.Request.Code.F, L.G.ManyGangs, L.S.MaxWorkers,
                            L.S.StagedRows.size() * StagedRow::Fields);
  L.Record.set(L.B, offsetof(abi::Launch, GpuScratchPerGang),
               Lower.scratch().emitOnHost(L.B, L.Arguments, L.G.Block));
}

void polishKernel(Launch &L) {
  GpuLowering::polish(*L.Gpu, L.G.Block, std::max<size_t>(1, L.S.Axes.size()),
                      L.S.isFlat());
  L.HasBarriers = hasBarriers(*L.Gpu);
}

void steerKernel(Launch &L) { L.Gpu = &L.Description.steer(*L.Gpu); }

void markAliasing(Launch &L) {
  const bool IsOneLane = !L.G.ManyGangs && L.G.MaxLanes == 1;
  // LLVM moves accesses through a `noalias` pointer across barriers, so no lane
  // may read through one what another wrote.
  markUnaliased(L, *L.Gpu, [&](unsigned Index) {
    return IsOneLane || (L.S.isFlat() && L.S.Style != Walk::ShareRows &&
                         usedByTheBandAlone(L, Index));
  });
  markReadOnly(*L.Gpu);
  for (const auto [Index, Use] : enumerate(L.Request.Pointers))
    if (Use == PointerUse::Apart)
      L.Gpu->addParamAttr(FirstInputParameter + Index,
                          Attribute::get(L.B.getContext(), ApartAttribute));
}

void moveLoadsUp(Launch &L) {
  const Region &R = L.Request.R;
  if (R.allows("early-loads") && issueLoadsEarly(*L.Gpu) &&
      L.Request.Overlap.Out && (R.Opts->Targets & abi::TargetGpu) != 0)
    L.Request.Out.add(R.Function, L.Request.Code.Where.Line,
                      "Loads are issued ahead of earlier stores");
  removeIterationMarks(*L.Gpu);
}

void publishKernel(Launch &L) {
  L.Gpu->setName(L.Name);
  L.Gpu->setLinkage(Function::ExternalLinkage);
  L.Gpu->addFnAttr(KernelAttribute);
  boundRegisters(*L.Gpu, L.S, L.G);
  adoptSourceLines(*L.Gpu, L.Request.Code.Where);
}

void lowerForCpu(Launch &L) {
  if (L.Cpu.Entry)
    return;
  IRBuilder<> Host(L.Cpu.Before->getTerminator());
  const CpuKernel Made = compileCpuKernel(
      {L.Request.R, L.Request.Code, L.Request.Bands, L.Name, L.G.ManyGangs,
       L.Request.Optimistic, L.Request.Out,
       [&](Function &Kernel) {
         markUnaliased(L, Kernel, [](unsigned) { return true; });
       }},
      Host, L.Arguments);
  L.Cpu.ScratchPerGang = Made.ScratchPerGang;
  L.Cpu.Entry = createEntry(*Made.F);
  L.Description.report(L.Request.Code.Where.Line, L.MayFuse);
}

void emitLaunch(Launch &L) {
  IRBuilder<> &B = L.B;
  Function &Gpu = *L.Gpu;
  L.Record.set(B, offsetof(abi::Launch, CpuScratchPerGang),
               L.Cpu.ScratchPerGang);
  uint32_t Flags = L.HasBarriers ? abi::HasBarriers : 0;
  Flags |= L.Request.WriteFlags;
  Flags |= L.S.Irregular ? abi::Irregular : 0;
  Flags |= onlyGivesOutputs(L) ? abi::OnlyGivesOutputs : 0;
  Flags |= L.Request.Optimistic ? 0 : abi::Fallback;
  Flags |= L.Request.R.IsJoint ? abi::Fused : 0;

  const DataLayout &Layout = Gpu.getDataLayout();
  const StructLayout &Places = *Layout.getStructLayout(argumentsOf(Gpu));
  const HostRecord Packed(B, Places.getSizeInBytes());
  for (const auto [Index, Argument] : enumerate(L.Arguments))
    Packed.set(B, Places.getElementOffset(Index), Argument);
  const uint64_t End =
      Places.getElementOffset(L.Arguments.size()) + sizeof(abi::Steering);
  describeGeometry(L);
  const uint64_t OutputBytes = Layout.getTypeAllocSize(L.Call.getType());
  const HostRecord Outputs(B, OutputBytes);
  L.Record.set(B, offsetof(abi::Launch, OutputBytes), B.getInt64(OutputBytes));
  L.Record.set(B, offsetof(abi::Launch, Outputs), Outputs.at(B, 0));
  L.Record.set(B, offsetof(abi::Launch, Bytes), L.Request.Notes.Work.Bytes);
  L.Record.set(B, offsetof(abi::Launch, Flops), L.Request.Notes.Work.Flops);

  const Region &R = L.Request.R;
  emitCall(
      B, "__gw_launch_described", B.getVoidTy(),
      {L.Request.Handle,
       L.Request.Constants.kernel({L.Name, L.Cpu.Entry, createEntry(Gpu),
                                   uint32_t(End), Flags, L.Request.Notes.Json},
                                  L.Request.Code.Where, R.Function,
                                  constructOf(R.Construct.D->Kind)),
       L.Record.at(B, 0), Packed.at(B, 0), L.Description.emit(B)});
  replaceAndErase(&L.Call, B.CreateLoad(L.Call.getType(), Outputs.at(B, 0)));
}

} // namespace gangway
