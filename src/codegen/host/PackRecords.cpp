#include "codegen/host/PackRecords.h"

#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

#include <map>

using namespace llvm;

namespace gangway {
namespace {

/// By their offsets.
using FieldStores = std::multimap<int64_t, StoreInst *>;

/// Fewer stores than this are cheaper than a copy.
constexpr size_t LeastConstants = 4;

bool storesConstant(const StoreInst *Store) {
  const auto *Given = dyn_cast<Constant>(Store->getValueOperand());
  // A data section cannot hold every expression, nor a thread's own address.
  return Given && !Given->isThreadDependent() &&
         (isa<ConstantData>(Given) ||
          isa<GlobalValue>(Given->stripInBoundsConstantOffsets()));
}

/// Gives the record's bytes, with zeros in place of all that is not constant.
/// Null if two stores overlap.
Constant *templateOf(const AllocaInst &Record, const FieldStores &All) {
  const DataLayout &Layout = Record.getDataLayout();
  SmallVector<Constant *> Fields;
  int64_t Filled = 0;
  int64_t End = 0;
  const auto PadTo = [&](int64_t Offset) {
    if (Offset > Filled)
      Fields.push_back(Constant::getNullValue(ArrayType::get(
          Type::getInt8Ty(Record.getContext()), Offset - Filled)));
  };
  for (const auto &[Offset, Store] : All) {
    if (Offset < End)
      return nullptr;
    End = Offset + int64_t(Layout.getTypeAllocSize(Store->getAccessType()));
    if (!storesConstant(Store))
      continue;
    PadTo(Offset);
    Fields.push_back(cast<Constant>(Store->getValueOperand()));
    Filled = End;
  }
  PadTo(int64_t(*Record.getAllocationSize(Layout)));
  return ConstantStruct::getAnon(Record.getContext(), Fields, /*Packed=*/true);
}

void pack(AllocaInst &Record, const FieldStores &All,
          const DominatorTree &Order) {
  Instruction *First = All.begin()->second;
  for (StoreInst *Store : make_second_range(All)) {
    Store->setVolatile(true);
    First = Order.findNearestCommonDominator(First, Store);
  }
  Constant *Bytes =
      size_t(count_if(make_second_range(All), storesConstant)) < LeastConstants
          ? nullptr
          : templateOf(Record, All);
  if (!Bytes)
    return;
  auto *Template = new GlobalVariable(
      *Record.getModule(), Bytes->getType(), /*isConstant=*/true,
      GlobalValue::PrivateLinkage, Bytes, "gangway.record");
  Template->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Template->setAlignment(Record.getAlign());
  IRBuilder<>(First).CreateMemCpy(
      &Record, Record.getAlign(), Template, Record.getAlign(),
      *Record.getAllocationSize(Record.getDataLayout()), /*isVolatile=*/true);
  for (StoreInst *Store : make_second_range(All))
    if (storesConstant(Store))
      Store->eraseFromParent();
}

} // namespace

void packRecords(Function &F) {
  MapVector<AllocaInst *, FieldStores> Records;
  for (StoreInst *Store : instructionsOf<StoreInst>(F)) {
    int64_t Offset = 0;
    auto *Local = dyn_cast<AllocaInst>(GetPointerBaseWithConstantOffset(
        Store->getPointerOperand(), Offset, F.getDataLayout()));
    if (Local && Local->hasMetadata(RecordMetadata))
      Records[Local].emplace(Offset, Store);
  }
  if (Records.empty())
    return;
  const DominatorTree Order(F);
  for (const auto &[Record, All] : Records)
    pack(*Record, All, Order);
}

} // namespace gangway
