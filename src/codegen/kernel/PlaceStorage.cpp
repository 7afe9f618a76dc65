#include "codegen/kernel/PlaceStorage.h"

#include "codegen/kernel/Interleaving.h"
#include "plan/Schedule.h"
#include "region/Failures.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

constexpr StringLiteral OwnerMetadata = "gangway.owner";

Team ownerOf(const Instruction &Local) {
  const MDNode *Note = Local.getMetadata(OwnerMetadata);
  return Note ? Team(mdconst::extract<ConstantInt>(Note->getOperand(0))
                         ->getZExtValue())
              : Team::Lane;
}

/// The team's first lane allocates, and frees when it comes again or returns.
Value *placeOnHeap(Instruction &Local, Value *Bytes, Team Owner, Team Callers) {
  Function &F = *Local.getFunction();
  IRBuilder<> B(F.getEntryBlock().getTerminator());
  Value *Held = createEntryAlloca(F, B.getPtrTy());
  B.CreateStore(Constant::getNullValue(B.getPtrTy()), Held);
  const auto Release = [&](Team Waiting) {
    emitBarrier(B, Owner == Team::Lane ? Owner : Waiting);
    emitCall(B, "free", B.getVoidTy(), B.CreateLoad(B.getPtrTy(), Held));
  };
  for (ReturnInst *Return : instructionsOf<ReturnInst>(F)) {
    B.SetInsertPoint(Return);
    Release(Callers);
  }
  B.SetInsertPoint(isa<AllocaInst>(Local)
                       ? &*F.getEntryBlock().getSingleSuccessor()->begin()
                       : &Local);
  Release(Owner);
  Value *Mailbox =
      Owner == Team::Lane ? Held : emitMailbox(B, Owner, B.getPtrTy());
  emitIf(B, B.CreateIsNull(rankIn(B, Owner)), [&] {
    Value *Address =
        emitCall(B, "malloc", B.getPtrTy(), emitMax(B, Bytes, B.getInt64(1)));
    emitIf(B, B.CreateIsNull(Address), [&] {
      emitFailure(B, "the device's heap has no room for '" + nameOf(&Local) +
                         "'; raise NV_ACC_CUDA_HEAPSIZE");
    });
    B.CreateStore(Address, Held);
    B.CreateStore(Address, Mailbox);
  });
  emitBarrier(B, Owner);
  return B.CreateLoad(B.getPtrTy(), Mailbox);
}

} // namespace

void markOwnerOfLocals(Function &F, Team Owner) {
  IRBuilder<> B(F.getContext());
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I) || asCallTo(&I, placeholder::Storage))
      I.setMetadata(OwnerMetadata, MDNode::get(F.getContext(),
                                               ConstantAsMetadata::get(
                                                   B.getInt8(uint8_t(Owner)))));
}

void placeStorage(Function &F, const StorageRoom &Room) {
  constexpr uint64_t AnyAlignment = 16;
  // Enough is left for several blocks on a multiprocessor, and for routines.
  uint64_t SharedLeft = Room.Lent ? 24 * 1024 : 8 * 1024;
  uint64_t LanesShareLeft = LanesShareBytes;
  SmallVector<Instruction *> Locals = instructionsOf<Instruction>(F);
  erase_if(Locals, [](Instruction *I) {
    return !isa<AllocaInst>(I) && !asCallTo(I, placeholder::Storage);
  });
  for (Instruction *Local : Locals) {
    const auto *Fixed = dyn_cast<AllocaInst>(Local);
    const Team Owner = ownerOf(*Local);
    const uint64_t Size =
        Fixed ? alignTo(*Fixed->getAllocationSize(F.getDataLayout()),
                        AnyAlignment)
              : Room.RoomForLocal;
    const std::optional<Interleaving> Elements =
        Owner == Team::Lane && Room.Callers == Team::Block && Room.Lent
            ? Interleaving::of(*Local)
            : std::nullopt;
    if (Size != 0 && Elements && Room.SharingLanes != 0 &&
        Elements->isIndexed() && Size * Room.SharingLanes <= LanesShareLeft) {
      LanesShareLeft -= Size * Room.SharingLanes;
      Elements->moveTo(createShared(*F.getParent(),
                                    Type::getInt8Ty(F.getContext()),
                                    Size * Room.SharingLanes));
      continue;
    }
    if (Fixed && Owner == Team::Lane && (Size <= Room.StackBytes || !Room.Lent))
      continue;
    IRBuilder<> B(F.getEntryBlock().getTerminator());
    Value *Bytes = Fixed ? B.getInt64(Size) : Local->getOperand(0);
    const unsigned Copies = Owner == Team::Worker ? Room.MaxWorkers : 1;
    Value *Home = nullptr;
    if (Fixed && Owner != Team::Lane && Size * Copies <= SharedLeft) {
      SharedLeft -= Size * Copies;
      Type *One = ArrayType::get(B.getInt8Ty(), Size);
      Home = B.CreateInBoundsGEP(One, createShared(*F.getParent(), One, Copies),
                                 rankIn(B, Team::Block, Owner));
    } else if (Room.Lent && isKnownAtLaunch(Bytes)) {
      const Scratch::Area Own = Room.Lent->reserve(Bytes, Owner);
      Home = Own.Own;
      if (Elements && Room.Interleaves) {
        Elements->moveTo(B.CreatePtrAdd(
            Home,
            B.CreateNeg(B.CreateMul(rankIn(B, Team::Block), Own.Stride))));
        continue;
      }
    } else {
      Home = placeOnHeap(*Local, Bytes, Owner, Room.Callers);
    }
    for (User *U : make_early_inc_range(Local->users()))
      if (auto *I = cast<Instruction>(U); I->isLifetimeStartOrEnd())
        I->setOperand(0, PoisonValue::get(Local->getType()));
    replaceAndErase(Local, Home);
  }
}

} // namespace gangway
