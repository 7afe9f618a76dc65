#include "prepare/ScalarUses.h"

#include "region/IRUtils.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace gangway {
namespace {

bool isReachedFrom(const Value *V, const Value &Address) {
  while (V != &Address && isa<LoadInst, GetElementPtrInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V == &Address;
}

void noteUses(Value &Address, const DominatorTree &Dominators, ScalarUse &Use) {
  for (User *U : Address.users()) {
    auto *I = cast<Instruction>(U);
    auto *Store = dyn_cast<StoreInst>(I);
    Use.Atomic |= I->isAtomic();
    if (isa<GetElementPtrInst>(I)) {
      noteUses(*I, Dominators, Use);
    } else if (isa<LoadInst>(I)) {
      Use.Piece = I->getType();
      Use.Read = true;
      Use.IsOnlyTested &= all_of(I->users(), IsaPred<ICmpInst>);
    } else if (Store && Store->getValueOperand() != &Address) {
      const Value *Stored = Store->getValueOperand();
      const ReturnInst *End = returnOf(*I->getFunction());
      Use.Piece = Stored->getType();
      Use.Written = true;
      Use.IsWrittenInLoop = Use.IsWrittenInLoop || isInCycle(*I->getParent());
      Use.Advances |= isReachedFrom(Stored, Address);
      Use.OnlyGetsConstants &=
          isa<Constant>(Stored) && End && Dominators.dominates(Store, End);
    } else {
      Use.Read = Use.Written = true;
      Use.IsOnlyTested = false;
    }
  }
}

} // namespace

ScalarUse findUses(Value &Address) {
  ScalarUse Use;
  noteUses(Address, DominatorTree(*cast<Instruction>(Address).getFunction()),
           Use);
  return Use;
}

} // namespace gangway
