#include "codegen/ComplexAtomics.h"

#include "prepare/BindVariables.h"
#include "prepare/Reachable.h"
#include "region/IRUtils.h"
#include "region/Markers.h"
#include "region/WordLock.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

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

/// The accesses to the number, and what is computed from them, in order.
SmallVector<Instruction *> updateOf(const ComplexAtomic &A) {
  InstructionSet Own = findDependents(A);
  Own.insert_range(make_first_range(A.Accesses));
  SmallVector<Instruction *> Update(A.Statement);
  erase_if(Update, [&](Instruction *I) { return !Own.contains(I); });
  return Update;
}

/// Each file has a weak definition, of which the linkers keep one.
Value *flagOf(Module &M) {
  Type *T = Type::getInt64Ty(M.getContext());
  return M.getOrInsertGlobal(ComplexLocksFlag, T, [&] {
    return new GlobalVariable(M, T, /*isConstant=*/false,
                              GlobalValue::WeakAnyLinkage,
                              Constant::getNullValue(T), ComplexLocksFlag);
  });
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

bool ComplexAtomic::isStraight() const {
  const SmallVector<Instruction *> Update = updateOf(*this);
  return all_of(Update, [&](Instruction *I) {
    return I->getParent() == Update.back()->getParent() && !I->isTerminator() &&
           all_of(I->users(), [&](User *U) { return is_contained(Update, U); });
  });
}

ComplexAtomic ComplexAtomic::branchOnLocks() const {
  const SmallVector<Instruction *> Update = updateOf(*this);
  Instruction *End = Update.back()->getNextNode();
  IRBuilder<> B(End);
  CallInst *Locks = emitCall(
      B, placeholder::Likely, B.getInt64Ty(),
      {B.CreateLoad(B.getInt64Ty(), flagOf(*End->getModule())), B.getInt64(0)});
  Locks->getCalledFunction()->setDoesNotAccessMemory();
  Locks->getCalledFunction()->setWillReturn();
  Instruction *Locked = nullptr;
  Instruction *Free = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateIsNotNull(Locks), End, &Locked, &Free);
  ValueToValueMapTy Map;
  SmallVector<Instruction *> Copies;
  for (Instruction *I : Update) {
    I->moveBefore(Free->getIterator());
    Instruction *Copy = Copies.emplace_back(I->clone());
    Copy->insertBefore(Locked->getIterator());
    RemapInstruction(Copy, Map,
                     RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    Map[I] = Copy;
  }
  return {Kind, Address, Bytes, Copies};
}

bool isInSharedRoutine(Function &F) {
  return any_of(*F.getParent(), [&](Function &Routine) {
    return routineLevels(Routine) && !Routine.isDeclaration() &&
           !Routine.hasLocalLinkage() &&
           is_contained(findReachable(&Routine).Functions, &F);
  });
}

void announceLocks(Module &M) {
  // Before the program's own constructors, which may launch kernels.
  constexpr int Priority = 100;
  IRBuilder<> B(M.getContext());
  Function *Announce =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::InternalLinkage, "gangway.announce_locks", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Announce));
  B.CreateStore(B.getInt64(1), flagOf(M));
  B.CreateRetVoid();
  appendToGlobalCtors(M, Announce, Priority);
}

} // namespace gangway
