#include "codegen/overlap/HostPaths.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace gangway {

bool leavesFunction(const Instruction &I) {
  return isa<ReturnInst, ResumeInst>(I);
}

void appendFollowers(Instruction &I, Places &To) {
  if (!I.isTerminator())
    To.insert(I.getNextNode());
  else
    for (BasicBlock *Next : successors(&I))
      To.insert(&Next->front());
}

Places findFirst(Places Starts, InstructionTest Stops) {
  Places Found;
  for (size_t Next = 0; Next < Starts.size(); ++Next) {
    Instruction *I = Starts[Next];
    bool Stopped = Stops(*I);
    // A walk ends where another starts, or the time would be quadratic.
    for (; !Stopped && !I->isTerminator() && !Starts.contains(I->getNextNode());
         Stopped = Stops(*I))
      I = I->getNextNode();
    if (Stopped)
      Found.insert(I);
    else
      appendFollowers(*I, Starts);
  }
  return Found;
}

Places findFirstAfter(Instruction &From, InstructionTest Stops) {
  Places Starts;
  appendFollowers(From, Starts);
  return findFirst(std::move(Starts), Stops);
}

Places findLoopEntries(Function &F, InstructionTest Launches,
                       InstructionTest Stops) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  Places Entries;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    const auto Has = [&](InstructionTest Wanted) {
      return any_of(L->blocks(),
                    [&](BasicBlock *Block) { return any_of(*Block, Wanted); });
    };
    if (Has(Launches) || !Has(Stops))
      continue;
    for (BasicBlock *From : predecessors(L->getHeader()))
      if (!L->contains(From))
        Entries.insert(From->getTerminator());
  }
  return Entries;
}

} // namespace gangway
