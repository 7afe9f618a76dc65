#include "specialize/fuse/InnerLoops.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gangway::fuse {

InnerLoops::InnerLoops(Function &F)
    : F(F), Names(F.getParent()->getTargetTriple()), Library(Names),
      Assumptions(F), Dominators(F), Loops(Dominators),
      Evolution(F, Library, Assumptions, Dominators, Loops) {}

double InnerLoops::repeatsOf(const Instruction &I) {
  constexpr unsigned TypicalTrips = 8;
  double Repeats = 1;
  for (const Loop *L = Loops.getLoopFor(I.getParent()); L;
       L = L->getParentLoop()) {
    const unsigned Trips = Evolution.getSmallConstantTripCount(L);
    Repeats *= Trips != 0 ? Trips : TypicalTrips;
  }
  return Repeats;
}

double InnerLoops::work() {
  double Work = 0;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    double Own = isa<GetElementPtrInst, PHINode, CastInst>(I) ? 0.3 : 1;
    if (isa<LoadInst, StoreInst>(I))
      Own = 4;
    else if (I.getOpcode() == Instruction::FDiv ||
             (Call && Call->getCalledOperand()->getName().contains("sqrt")))
      Own = I.getType()->isDoubleTy() ? 30 : 10;
    else if (I.getType()->isDoubleTy())
      Own = 2;
    Work += Own * repeatsOf(I);
  }
  return Work;
}

ConstantRange InnerLoops::offsetsOf(Value *Pointer) {
  const SCEV *Place = Evolution.getSCEV(Pointer);
  const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Place));
  return Base && isa<Argument>(Base->getValue())
             ? Evolution.getSignedRange(Evolution.removePointerBase(Place))
             : ConstantRange::getFull(64);
}

} // namespace gangway::fuse
