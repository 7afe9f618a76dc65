#include "codegen/ComplexAtomics.h"

#include "prepare/Reachable.h"
#include "region/IRUtils.h"
#include "region/Markers.h"
#include "region/WordLock.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

using InstructionSet = SmallSetVector<Instruction *, 16>;

/// The loads of the number, and all that is computed from them.
InstructionSet findDependents(const ComplexAtomic &A) {
  InstructionSet Found;
  for (const auto &[Access, Offset] : A.Accesses)
    if (isa<LoadInst>(Access))
      Found.insert(Access);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (User *U : Found[Next]->users())
      Found.insert(cast<Instruction>(U));
  return Found;
}

/// Whether `V` is one of `Olds`, plus terms that do not depend on the number.
bool addsTo(Value *V, ArrayRef<Instruction *> Olds,
            const InstructionSet &Dependents) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || is_contained(Olds, I))
    return I != nullptr;
  const auto Depends = [&](Value *X) { return is_contained(Dependents, X); };
  if (count_if(I->operands(), Depends) != 1)
    return false;
  const Use &Old = *find_if(I->operands(), Depends);
  const unsigned Position = Old.getOperandNo();
  return (isa<FPExtInst, FPTruncInst>(I) ||
          I->getOpcode() == Instruction::FAdd ||
          (I->getOpcode() == Instruction::FSub && Position == 0) ||
          (match(I, m_Intrinsic<Intrinsic::fmuladd>()) && Position == 2)) &&
         addsTo(Old, Olds, Dependents);
}

/// Moves the statement's reads of the number behind its other side effects,
/// which must not be repeated. Gives the first of what may be, or null.
Instruction *sinkReads(const ComplexAtomic &A, Instruction *Store) {
  const InstructionSet Dependents = findDependents(A);
  const DominatorTree Dominators(*Store->getFunction());
  const auto AlwaysRuns = [&](const Instruction *I) {
    return !isa<PHINode>(I) && (I == Store || Dominators.dominates(I, Store));
  };
  const auto *End = find(A.Statement, Store);
  const auto *First = A.Statement.begin();
  for (const auto *At = First; At != End; ++At)
    if ((*At)->mayHaveSideEffects() && !Dependents.contains(*At))
      First = At + 1;
  First = std::find_if(First, End, AlwaysRuns);
  for (Instruction *I : make_range(A.Statement.begin(), First)) {
    if (!Dependents.contains(I))
      continue;
    if (!AlwaysRuns(I) || I->isTerminator())
      return nullptr;
  }
  Instruction *Start = nullptr;
  for (Instruction *I : make_range(A.Statement.begin(), First))
    if (Dependents.contains(I)) {
      I->moveBefore((*First)->getIterator());
      Start = Start ? Start : I;
    }
  return Start ? Start : *First;
}

} // namespace

ComplexAtomic::ComplexAtomic(ClauseKind Kind, Value *Address, uint64_t Bytes,
                             ArrayRef<Instruction *> Statement)
    : Kind(Kind), Address(Address), Bytes(Bytes), Statement(Statement) {
  for (Instruction *I : Statement) {
    Value *Pointer = getLoadStorePointerOperand(I);
    if (!Pointer)
      continue;
    int64_t First = 0;
    int64_t At = 0;
    const DataLayout &Layout = I->getDataLayout();
    if (isSameExpression(
            GetPointerBaseWithConstantOffset(Pointer, At, Layout),
            GetPointerBaseWithConstantOffset(Address, First, Layout),
            /*ThroughLoads=*/true) &&
        uint64_t(At - First) < Bytes)
      Accesses.emplace_back(I, At - First);
  }
}

SmallVector<Instruction *> ComplexAtomic::accessesToPart(unsigned Part) const {
  SmallVector<Instruction *> Found;
  for (const auto &[Access, Offset] : Accesses)
    if ((Offset != 0) == (Part != 0))
      Found.push_back(Access);
  return Found;
}

bool ComplexAtomic::isSum() const {
  if (Kind != ClauseKind::Update || Bytes > 2 * sizeof(double))
    return false;
  const InstructionSet Dependents = findDependents(*this);
  return all_of(std::array{0, 1}, [&](unsigned Part) {
    const SmallVector<Instruction *> Own = accessesToPart(Part);
    auto *Store = Own.empty() ? nullptr : dyn_cast<StoreInst>(Own.back());
    return Store && count_if(Own, IsaPred<StoreInst>) == 1 &&
           Store->getValueOperand()->getType()->isFloatingPointTy() &&
           addsTo(Store->getValueOperand(), Own, Dependents);
  });
}

bool ComplexAtomic::lowerWithLock() const {
  SmallVector<Instruction *> Stores(make_first_range(Accesses));
  erase_if(Stores, IsaPred<LoadInst>);
  if (Accesses.empty() || Stores.empty() != (Kind == ClauseKind::Read))
    return false;
  Instruction *First = Stores.empty() ? Accesses.front().first
                                      : sinkReads(*this, Stores.front());
  if (!First)
    return false;
  Instruction *End = Stores.empty() ? First : Stores.back()->getNextNode();

  IRBuilder<> B(First);
  Type *Part = Bytes == 2 * sizeof(float) ? B.getFloatTy() : B.getDoubleTy();
  AllocaInst *Copy = createLockedCopy(
      *First->getFunction(),
      Bytes > 2 * sizeof(double)
          ? StructType::get(Type::getX86_FP80Ty(B.getContext()),
                            Type::getX86_FP80Ty(B.getContext()))
          : StructType::get(Part, Part));
  runUnderLock(First, End, Address, Copy);
  B.SetInsertPoint(Copy->getNextNode());
  for (const auto &[Access, Offset] : Accesses)
    Access->setOperand(isa<StoreInst>(Access) ? 1 : 0,
                       B.CreatePtrAdd(Copy, B.getInt64(Offset)));
  return true;
}

SmallPtrSet<Function *, 8>
findFunctionsFreeOfLocks(Module &M, DirectiveTable &Table,
                         SmallPtrSet<Function *, 8> Locking,
                         const SmallPtrSetImpl<Function *> &Summing) {
  // The kernels of different queues run at the same time.
  const bool HasQueues = any_of(M, [&](Function &F) {
    return any_of(Table.markersIn(F), [](const Marker &Each) {
      return Each.D->isCompute() && Each.D->has(ClauseKind::Async);
    });
  });
  // We cannot see what else runs with a routine that other files define or
  // call.
  const auto IsShared = [](const Function *F) {
    return routineLevels(*F) && (F->isDeclaration() || !F->hasLocalLinkage());
  };
  std::vector<SmallVector<Function *>> Groups;
  SmallPtrSet<Function *, 8> Free;
  for (Function &F : M) {
    if (!F.hasFnAttribute(marker::BodyAttribute) && !IsShared(&F))
      continue;
    const auto Reached = findReachable(&F).Functions;
    auto &Group =
        HasQueues && !Groups.empty() ? Groups.back() : Groups.emplace_back();
    for (Function *Each : Reached)
      if (Summing.contains(Each) || Locking.contains(Each)) {
        Group.push_back(Each);
        Free.insert(Each);
        if (any_of(Reached, IsShared))
          Locking.insert(Each);
      }
  }
  for (size_t Before = 0;
       std::exchange(Before, Locking.size()) != Locking.size();)
    for (const auto &Group : Groups)
      if (any_of(Group, [&](Function *F) { return Locking.contains(F); }))
        Locking.insert_range(Group);
  Free.remove_if([&](Function *F) { return Locking.contains(F); });
  return Free;
}

} // namespace gangway
