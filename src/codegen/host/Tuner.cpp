#include "codegen/host/Tuner.h"

#include "codegen/overlap/KernelEffects.h"
#include "plan/Resize.h"
#include "region/IRUtils.h"
#include "region/Options.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gangway {
namespace {

std::string findFile(const Module &M, const Options &Opts) {
  if (!Opts.TuningFile.empty())
    return Opts.TuningFile;
  for (SmallString<128> Path :
       {StringRef(), sys::path::parent_path(M.getSourceFileName())}) {
    sys::path::append(Path, tuning::DefaultFile);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return "";
}

std::string shortName(StringRef File) {
  return tuning::oneLine(sys::path::filename(File));
}

bool hasWrittenSizes(const Facts &F, ArrayRef<const BandPlan *> Bands) {
  const Directive &Construct = *F.R.Construct.D;
  return Construct.has(ClauseKind::NumGangs) ||
         Construct.has(ClauseKind::NumWorkers) ||
         Construct.has(ClauseKind::VectorLength) ||
         any_of(Bands, [](const BandPlan *Band) {
           return any_of(Band->Loops, [](const LoopNode *Node) {
             const LoopDirective *D = Node->Directive;
             return D && (D->Gangs || D->Workers || D->VectorLength ||
                          !D->Tile.empty());
           });
         });
}

/// Why a launch could not be undone, or null. Lists the routines of other files
/// that it calls.
const char *findObstacle(const Facts &F, const Loop *Scope,
                         SmallVectorImpl<Function *> &Routines) {
  for (CallBase *Call : F.Memory.opaqueCalls()) {
    if (Scope && !Scope->contains(Call))
      continue;
    if (writesNoVariables(*Call) || !Call->getCalledFunction() ||
        !Call->getCalledFunction()->isDeclaration())
      return "it prints, allocates or makes a call that cannot be undone";
    if (levelsOfCall(*Call) != 0)
      return "it calls a parallel routine of another file";
    Routines.push_back(Call->getCalledFunction());
  }
  const auto IsMapped = [&](Value *Object) {
    const Input *In = F.R.inputOf(Object);
    return In ? In->Returned ||
                    (In->Map != Mapping::None && In->Map != Mapping::Snapshot)
              : isLocal(Object);
  };
  for (const Access &A : F.Memory.all())
    if (A.Writes && (!Scope || Scope->contains(A.At)) &&
        !all_of(A.Objects, IsMapped))
      return "it writes through a 'deviceptr', or a pointer that it loads";
  return nullptr;
}

void allowRounding(abi::Rounding &Loose, Type *T) {
  Loose.OfFloats |= T->isFloatTy();
  Loose.OfDoubles |= T->isDoubleTy();
  for (Type *Part : T->subtypes())
    allowRounding(Loose, Part);
}

bool isSum(const Reducer &How) {
  return How.Op == ReductionOp::Add || How.Op == ReductionOp::Multiply;
}

/// The kernel's own sums may round differently. If it also has sums within, or
/// atomic ones, so may any number that it computes.
abi::Rounding findRounding(const Facts &F, ArrayRef<const BandPlan *> Bands) {
  abi::Rounding Loose{};
  bool Spreads = !callsTo(F.Code, placeholder::ArrayReduction).empty() ||
                 any_of(F.Memory.all(), [](const Access &A) {
                   return A.Writes && A.At->isAtomic();
                 });
  for (const BandPlan *Band : Bands)
    for (const CarriedScalar &Scalar : Band->Loops.front()->Scalars)
      if (Type *T = Scalar.Phi->getType();
          Scalar.Role == ScalarRole::Reduction && isSum(Scalar.How) &&
          !T->isIntegerTy()) {
        allowRounding(Loose, T);
        Loose.Count += std::max(1U, T->getNumContainedTypes());
        Spreads |= !Band->IsTop;
      }
  if (!Spreads)
    return Loose;
  for (const Instruction &I : instructions(F.Code))
    allowRounding(Loose, I.getType());
  Loose.Count = UINT32_MAX;
  return Loose;
}

/// Nothing if that needs a variant that is not there, and `MayAdd` is false.
std::optional<abi::Choice> choiceFor(const Schedule &Planned,
                                     const abi::Sizes &Wanted, Tunable &T,
                                     bool MayAdd) {
  if (Wanted == abi::Sizes{})
    return abi::Choice{};
  if (takesAtLaunch(Planned, Wanted))
    return abi::Choice{Wanted, 0, Wanted.Each[Planned.PointAxis]};
  const std::optional<Schedule> Variant = variantFor(Planned, Wanted);
  if (!Variant)
    return std::nullopt;
  const size_t Index =
      find_if(T.Variants,
              [&](const Schedule &S) { return isSameVariant(S, *Variant); }) -
      T.Variants.begin();
  if (Index == T.Variants.size() && !MayAdd)
    return std::nullopt;
  if (Index == T.Variants.size())
    T.Variants.push_back(*Variant);
  return abi::Choice{Wanted, uint16_t(Index + 1),
                     Wanted.Each[Variant->PointAxis]};
}

void addChoices(const Schedule &Planned, bool AllVariants, Tunable &T) {
  unsigned More = 0;
  for (const abi::Sizes &Wanted : listSizes(Planned))
    if (const auto Found = choiceFor(Planned, Wanted, T, AllVariants))
      T.Choices.push_back(*Found);
    else if (variantFor(Planned, Wanted))
      ++More;
  if (T.Choices.empty())
    T.Remark = More == 0 ? "it has only one schedule"
                         : "its other schedules need a build with -gpu=tune";
  else if (More != 0)
    T.Remark = formatv("A build with -gpu=tune has {0} more.", More);
}

} // namespace

Tuner::Tuner(Module &M, const Options &Opts, Diagnostics &Diags)
    : M(M), Opts(Opts) {
  if (Opts.allows("tuning") && !Opts.Sanitize)
    Path = findFile(M, Opts);
  if (Path.empty())
    return;
  if (Error Failure = tuning::read(Path).moveInto(Entries))
    Diags.error(Location{M.getSourceFileName()}, toString(std::move(Failure)));
}

void Tuner::prepare(Facts &F, const Plan &P, std::vector<KernelPlan> &Kernels,
                    Report &Out) {
  if (!Opts.allows("tuning") || Opts.Sanitize ||
      (Opts.Targets & abi::TargetGpu) == 0 || F.R.is(DirectiveKind::Serial))
    return;
  const stable_hash Code = StructuralHash(F.Code, /*DetailedHash=*/true);
  IRBuilder<> Host(F.R.HostPoint);
  for (auto [Number, Kernel] : enumerate(Kernels)) {
    SmallVector<const BandPlan *> Bands;
    for (const BandPlan &Band : P.Bands)
      if (Band.Kernel == Number)
        Bands.push_back(&Band);
    if (Bands.empty())
      continue;
    SmallVector<Function *> Routines;
    const char *Obstacle = hasWrittenSizes(F, Bands)
                               ? "its clauses fix its sizes"
                               : findObstacle(F,
                                              F.R.is(DirectiveKind::Kernels)
                                                  ? Bands[0]->Loops[0]->L
                                                  : nullptr,
                                              Routines);
    Tunable Common;
    Common.Loose = findRounding(F, Bands);
    Value *Length = emitLength(F, Bands[0]->Loops);
    Common.Iterations = Length ? Length : Host.getInt64(1);
    Common.IsContained = Host.getTrue();
    for (Function *Routine : Routines)
      Common.IsContained =
          Host.CreateAnd(emitIsHarmless(Host, *Routine), Common.IsContained);

    SmallVector<Schedule *> Versions = {&Kernel.Shape};
    append_range(Versions, make_pointer_range(Kernel.Shape.Versions));
    for (const auto [Index, S] : enumerate(Versions)) {
      Tunable T = Common;
      T.Code = stable_hash_combine(Code, Number, Index, unsigned(S->Style));
      if (Obstacle) {
        T.Remark = Obstacle;
      } else {
        T.Clauses = clausesFor(F, *Bands[0], *S);
        addWinners(F, Kernel.Where, *S, T, Out);
        addChoices(*S, Opts.TuneWidely, T);
      }
      S->Tuning = std::make_shared<Tunable>(std::move(T));
    }
    Seen.emplace(shortName(Kernel.Where.File), tuning::oneLine(F.R.Function));
  }
}

void Tuner::addWinners(const Facts &F, const Location &Where, const Schedule &S,
                       Tunable &T, Report &Out) {
  for (const tuning::Entry &E : Entries) {
    if (E.Code != T.Code || E.File != shortName(Where.File) ||
        E.Function != tuning::oneLine(F.R.Function))
      continue;
    Matched.insert(&E);
    if (const auto Found = choiceFor(S, E.Shape, T, true)) {
      T.Winners.emplace_back(E, *Found);
      Out.add(F.R.Function, Where.Line,
              formatv("Tuned for {0} by {1}: {2}", E.Gpu, Path,
                      tuning::describe(E.Shape)));
    } else {
      note(E, "the kernel cannot have " + tuning::describe(E.Shape));
    }
  }
}

void Tuner::noteStaleEntries() const {
  const std::string Source = shortName(M.getSourceFileName());
  for (const tuning::Entry &E : Entries)
    if (!Matched.contains(&E) && (Opts.Targets & abi::TargetGpu) != 0 &&
        (E.File == Source || Seen.contains({E.File, E.Function})))
      note(E, "the code has changed since it was tuned");
}

// It is no warning, which `-Werror` would make fatal.
void Tuner::note(const tuning::Entry &E, StringRef Why) const {
  errs() << formatv("{0}:{1}: note: the entry for '{2}' in {3} is ignored, as "
                    "{4}; run 'gangway tune' again\n",
                    E.File, E.Line, E.Function, Path, Why);
}

} // namespace gangway
