#include "analysis/Writes.h"

#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

bool holdsPointers(const Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointers);
}

Value *valueWritten(const Access &Write) {
  if (auto *Store = dyn_cast<StoreInst>(Write.At))
    return Store->getValueOperand();
  if (auto *Update = dyn_cast<AtomicRMWInst>(Write.At))
    return Update->getValOperand();
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Write.At))
    return Exchange->getNewValOperand();
  CallBase *Sum = asCallTo(Write.At, placeholder::Accumulate);
  return Sum ? Sum->getArgOperand(2) : nullptr;
}

bool isAddress(const Value *V) {
  return holdsPointers(V->getType()) || isa<PtrToIntInst>(V);
}

bool mayChange(const Access &Write, Type *T) {
  const Value *Stored = valueWritten(Write);
  if (!Stored)
    return !T->isPointerTy() ||
           !asCallTo(Write.At, placeholder::ArrayReduction);
  Type *Written = Stored->getType();
  Type *Element = Written->getScalarType();
  // An atomic update of a real may go through an integer.
  const bool IsMoved = isa<LoadInst>(Stored) || Write.At->isAtomic();
  if (T->isPointerTy())
    return isAddress(Stored) ||
           (IsMoved && (Element->isIntegerTy(8) || Element->isIntegerTy(64)));
  return Element == T || Written->isAggregateType() ||
         Element->isIntegerTy(8) ||
         (IsMoved && Element->isIntegerTy() &&
          Written->getPrimitiveSizeInBits() >= T->getPrimitiveSizeInBits());
}

} // namespace gangway
