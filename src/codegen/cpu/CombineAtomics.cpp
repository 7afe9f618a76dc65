#include "codegen/cpu/CombineAtomics.h"

#include "analysis/Accesses.h"
#include "region/Diagnostics.h"
#include "region/IRUtils.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gangway {
namespace {

/// A table starts small, so that a gang with few updates pays little, and grows
/// while it misses. If even the largest mostly misses, it is given up.
constexpr int64_t FewestEntries = 4;
constexpr int64_t TableGrowth = 16;
constexpr int64_t MostEntries = 16384;
constexpr unsigned MostTables = 4;

/// Maps addresses directly to entries of an address and its pending operand.
class UpdateTable {
public:
  explicit UpdateTable(AtomicRMWInst &Sample)
      : Kernel(*Sample.getFunction()), B(Kernel.getContext()),
        Op(Sample.getOperation()), T(Sample.getType()),
        Entry(StructType::get(B.getPtrTy(), T)),
        Entries(createEntryAlloca(Kernel, ArrayType::get(Entry, MostEntries))),
        Size(createEntryAlloca(Kernel, B.getInt64Ty())),
        Hits(createEntryAlloca(Kernel, B.getInt64Ty())),
        Misses(createEntryAlloca(Kernel, B.getInt64Ty())) {
    B.SetInsertPoint(Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    start(B.getInt64(FewestEntries));
    for (ReturnInst *Return : instructionsOf<ReturnInst>(Kernel)) {
      B.SetInsertPoint(Return);
      flushAll();
    }
  }

  void replace(AtomicRMWInst &Update) {
    B.SetInsertPoint(&Update);
    emitIfElse(
        B, B.CreateIsNull(read(Size)),
        [&] {
          B.Insert(Update.clone());
          return nullptr;
        },
        [&] {
          enter(Update.getPointerOperand(), Update.getValOperand());
          return nullptr;
        });
    Update.eraseFromParent();
  }

private:
  Value *read(Value *Count) { return B.CreateLoad(B.getInt64Ty(), Count); }

  Value *increase(Value *Count) {
    Value *More = B.CreateAdd(read(Count), B.getInt64(1));
    B.CreateStore(More, Count);
    return More;
  }

  void enter(Value *Address, Value *Operand) {
    Value *Element = B.CreateLShr(B.CreatePtrToInt(Address, B.getInt64Ty()),
                                  Log2_64(T->getIntegerBitWidth() / CHAR_BIT));
    Value *Own = B.CreateGEP(
        Entry, Entries,
        B.CreateAnd(Element, B.CreateSub(read(Size), B.getInt64(1))));
    Value *Pending = B.CreateStructGEP(Entry, Own, 1);
    Value *IsHit = B.CreateICmpEQ(B.CreateLoad(B.getPtrTy(), Own), Address);
    const auto Joins = Op == AtomicRMWInst::Sub ? AtomicRMWInst::Add : Op;
    emitIfElse(
        B,
        B.CreateIntrinsic(B.getInt1Ty(), Intrinsic::expect,
                          {IsHit, B.getTrue()}),
        [&] {
          B.CreateStore(
              buildAtomicRMWValue(Joins, B, B.CreateLoad(T, Pending), Operand),
              Pending);
          increase(Hits);
          return nullptr;
        },
        [&] {
          flush(Own);
          B.CreateStore(Address, Own);
          B.CreateStore(Operand, Pending);
          noteMiss();
          return nullptr;
        });
  }

  void start(Value *Count) {
    B.CreateStore(Count, Size);
    B.CreateStore(B.getInt64(0), Hits);
    B.CreateStore(B.getInt64(0), Misses);
    B.CreateMemSet(
        Entries, B.getInt8(0),
        B.CreateMul(Count,
                    B.getInt64(Kernel.getDataLayout().getTypeAllocSize(Entry))),
        MaybeAlign());
  }

  void flush(Value *One) {
    Value *Address = B.CreateLoad(B.getPtrTy(), One);
    emitIf(B, B.CreateIsNotNull(Address), [&] {
      B.CreateAtomicRMW(Op, Address,
                        B.CreateLoad(T, B.CreateStructGEP(Entry, One, 1)),
                        MaybeAlign(), AtomicOrdering::Monotonic);
    });
  }

  void flushAll() {
    emitFor(
        B, B.getInt64(0), read(Size), B.getInt64(1),
        [&](Value *N) { flush(B.CreateGEP(Entry, Entries, N)); },
        noUnrollHint(B.getContext()));
  }

  void noteMiss() {
    Value *Now = read(Size);
    emitIf(B, B.CreateICmpEQ(increase(Misses), B.CreateShl(Now, 1)), [&] {
      Value *MayGrow = B.CreateICmpSLT(Now, B.getInt64(MostEntries));
      Value *IsUseless = B.CreateICmpSLT(read(Hits), Now);
      B.CreateStore(B.getInt64(0), Hits);
      B.CreateStore(B.getInt64(0), Misses);
      emitIf(B, B.CreateOr(MayGrow, IsUseless), [&] {
        flushAll();
        start(B.CreateSelect(MayGrow, B.CreateMul(Now, B.getInt64(TableGrowth)),
                             B.getInt64(0)));
      });
    });
  }

  Function &Kernel;
  IRBuilder<> B;
  AtomicRMWInst::BinOp Op;
  Type *T;
  StructType *Entry;
  Value *Entries;
  Value *Size;
  Value *Hits;
  Value *Misses;
};

/// Whether any order and grouping of such updates gives the same result.
bool mayBeCombined(const AtomicRMWInst &Update) {
  using Op = AtomicRMWInst;
  return Update.use_empty() && !Update.isVolatile() &&
         Update.getType()->isIntegerTy() &&
         is_contained({Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::Max,
                       Op::Min, Op::UMax, Op::UMin},
                      Update.getOperation());
}

/// All accesses through a pointer, if they are one kind of update.
SmallVector<AtomicRMWInst *> findUpdates(Argument &Pointer,
                                         const Accesses &Memory) {
  SmallVector<AtomicRMWInst *> Updates;
  for (const Access &A : Memory.all()) {
    if (!is_contained(A.Objects, &Pointer))
      continue;
    auto *Update = dyn_cast<AtomicRMWInst>(A.At);
    if (!Update || A.Objects.size() != 1 || !mayBeCombined(*Update) ||
        (!Updates.empty() && !Update->isSameOperationAs(Updates.front())))
      return {};
    Updates.push_back(Update);
  }
  return Updates;
}

} // namespace

SmallVector<Location> combineAtomics(Function &Kernel) {
  const Region None;
  const Accesses Memory(None, Kernel, false);
  // LLVM's masked accesses and a vector of pointers would hide their objects.
  if (any_of(instructions(Kernel), [](const Instruction &I) {
        return I.getType()->isVectorTy() && I.getType()->isPtrOrPtrVectorTy();
      }))
    return {};
  SmallVector<SmallVector<AtomicRMWInst *>> Groups;
  for (Argument &Pointer : Kernel.args())
    if (Pointer.hasNoAliasAttr() && !Memory.escapes(&Pointer) &&
        Groups.size() < MostTables)
      if (auto Updates = findUpdates(Pointer, Memory);
          any_of(Updates, [](const Instruction *I) {
            return isInCycle(*I->getParent());
          }))
        Groups.push_back(std::move(Updates));
  SmallVector<Location> Places;
  for (const SmallVector<AtomicRMWInst *> &Updates : Groups) {
    UpdateTable Table(*Updates.front());
    for (AtomicRMWInst *Update : Updates) {
      Places.push_back(locationOf(*Update));
      Table.replace(*Update);
    }
  }
  return Places;
}

} // namespace gangway
