#include "codegen/overlap/WriteFlags.h"

#include "abi/Abi.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

bool holdsPointer(const Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointer);
}

/// The value that an access puts in memory. Null for a call or a block copy.
Value *valueWritten(const Access &A) {
  if (auto *Store = dyn_cast<StoreInst>(A.At))
    return Store->getValueOperand();
  if (auto *Update = dyn_cast<AtomicRMWInst>(A.At))
    return Update->getValOperand();
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(A.At))
    return Exchange->getNewValOperand();
  CallBase *Sum = asCallTo(A.At, placeholder::Accumulate);
  return Sum ? Sum->getArgOperand(2) : nullptr;
}

bool isAddress(const Value *V) {
  return holdsPointer(V->getType()) || isa<PtrToIntInst>(V);
}

/// Bytes and words that are only moved may be parts of pointers.
bool mayWritePointer(const Access &A) {
  const Value *V = valueWritten(A);
  if (!V)
    return !asCallTo(A.At, placeholder::ArrayReduction);
  const Type *T = V->getType()->getScalarType();
  return isAddress(V) || ((T->isIntegerTy(8) || T->isIntegerTy(64)) &&
                          (isa<LoadInst>(V) || A.At->isAtomic()));
}

} // namespace

uint32_t findWriteFlags(const Accesses &Memory) {
  uint32_t Flags = Memory.hasUnknown(true) ? abi::WritesUnknown : 0;
  if (!all_of(Memory.opaqueCalls(),
              [](const CallBase *Call) { return writesNoVariables(*Call); }))
    Flags |= abi::WritesPointers;
  for (const Access &A : Memory.all()) {
    if (!A.Writes || all_of(A.Objects, isLocal))
      continue;
    Flags |= mayWritePointer(A) ? abi::WritesPointers : 0;
    if (const Value *V = valueWritten(A);
        V && isAddress(V) && !isa<Constant>(V))
      Flags |= abi::KeepsAddresses;
  }
  return Flags;
}

} // namespace gangway
