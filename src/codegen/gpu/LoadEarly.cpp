#include "codegen/gpu/LoadEarly.h"

#include "region/IRUtils.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr StringLiteral IterationPlaceholder = "gw.next_iteration";

const Value *objectOf(const Instruction &Access) {
  return getUnderlyingObject(getLoadStorePointerOperand(&Access), 0);
}

uint64_t bytesOf(const Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

bool isNoAliasArgument(const Value *Object) {
  const auto *Array = dyn_cast<Argument>(Object);
  return Array && Array->hasNoAliasAttr();
}

bool isReadOnly(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->isSimple() && isNoAliasArgument(objectOf(I)) &&
         cast<Argument>(objectOf(I))->onlyReadsMemory();
}

bool areApart(const LoadInst &Load, const StoreInst &Store) {
  const Value *Read = objectOf(Load);
  const Value *Written = objectOf(Store);
  if (Read != Written)
    return isIdentifiedObject(Read) && isIdentifiedObject(Written);
  const std::optional<int64_t> Gap =
      Load.getPointerOperand()->getPointerOffsetFrom(Store.getPointerOperand(),
                                                     Load.getDataLayout());
  return Gap &&
         (*Gap >= int64_t(bytesOf(Store)) || -*Gap >= int64_t(bytesOf(Load)));
}

/// Whether they touch the same bytes or none in common, so that a comparison of
/// addresses tells what the load would have given.
bool cannotStraddle(const LoadInst &Load, const StoreInst &Store) {
  return Load.getType() == getLoadStoreType(&Store) &&
         Load.getType()->isSingleValueType() &&
         Load.getPointerOperandType() == Store.getPointerOperandType() &&
         std::min(Load.getAlign(), Store.getAlign()) >= bytesOf(Load);
}

/// The stores of one block that later loads may pass.
class Window {
public:
  void visit(Instruction &I) {
    auto *Store = dyn_cast<StoreInst>(&I);
    auto *Load = dyn_cast<LoadInst>(&I);
    const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
    if (asCallTo(&I, IterationPlaceholder)) {
      Own.clear();
    } else if (Store && Store->isSimple()) {
      if (isa<AllocaInst>(objectOf(I)))
        return;
      First = First ? First : Store;
      Own.push_back(Store);
    } else if (Load && Load->isSimple() && First) {
      if (isNoAliasArgument(objectOf(I)) && !isReadOnly(I) && !moveUp(*Load))
        restart();
    } else if (I.mayHaveSideEffects() &&
               !isa_and_nonnull<AssumeInst>(Builtin)) {
      restart();
    }
  }

  bool HasMoved = false;

private:
  void restart() {
    First = nullptr;
    Own.clear();
    HeldBytes = 0;
  }

  /// Lists what must move with `I`, operands first.
  bool collect(Instruction &I, SmallSetVector<Instruction *, 8> &Moved) const {
    for (Value *Operand : I.operands()) {
      auto *Needed = dyn_cast<Instruction>(Operand);
      if (Needed && Needed->getParent() == First->getParent() &&
          First->comesBefore(Needed) && !Moved.contains(Needed) &&
          !((isArithmetic(*Needed) || isReadOnly(*Needed)) &&
            collect(*Needed, Moved)))
        return false;
    }
    Moved.insert(&I);
    return true;
  }

  bool moveUp(LoadInst &Load) {
    // Each value takes registers until its turn comes.
    constexpr uint64_t MostHeldBytes = 96;
    constexpr size_t MostComparisons = 3;
    SmallVector<StoreInst *> Doubtful;
    copy_if(Own, std::back_inserter(Doubtful),
            [&](const StoreInst *Store) { return !areApart(Load, *Store); });
    SmallSetVector<Instruction *, 8> Moved;
    HeldBytes += bytesOf(Load);
    if (HeldBytes > MostHeldBytes || Doubtful.size() > MostComparisons ||
        !all_of(
            Doubtful,
            [&](const auto *Store) { return cannotStraddle(Load, *Store); }) ||
        !collect(Load, Moved))
      return false;
    const SmallVector<Use *> Uses(make_pointer_range(Load.uses()));
    IRBuilder<> B(Load.getNextNode());
    Value *Latest = &Load;
    for (StoreInst *Store : Doubtful)
      Latest = B.CreateSelect(
          B.CreateICmpEQ(Load.getPointerOperand(), Store->getPointerOperand()),
          Store->getValueOperand(), Latest);
    for (Use *U : Uses)
      U->set(Latest);
    for (Instruction *I : Moved)
      I->moveBefore(First->getIterator());
    // Earlier, the memory may hold anything.
    if (!Doubtful.empty())
      Load.dropUBImplyingAttrsAndUnknownMetadata();
    return HasMoved = true;
  }

  StoreInst *First = nullptr;
  /// Those since `First` that belong to the current iteration.
  SmallVector<StoreInst *> Own;
  uint64_t HeldBytes = 0;
};

} // namespace

void markNextIteration(IRBuilderBase &B) {
  emitPlaceholder(B, IterationPlaceholder, B.getVoidTy(), {},
                  MemoryEffects::inaccessibleMemOnly());
}

bool issueLoadsEarly(Function &Kernel) {
  for (BasicBlock &Block : make_early_inc_range(Kernel))
    MergeBlockIntoPredecessor(&Block);
  bool HasMoved = false;
  for (BasicBlock &Block : Kernel) {
    Window Open;
    for (Instruction &I : make_early_inc_range(Block))
      Open.visit(I);
    HasMoved |= Open.HasMoved;
  }
  return HasMoved;
}

void removeIterationMarks(Function &Kernel) {
  for (CallBase *Mark : callsTo(Kernel, IterationPlaceholder))
    Mark->eraseFromParent();
}

} // namespace gangway
