#include "prepare/NaNRules.h"

#include "analysis/Scalars.h"
#include "region/IRUtils.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gangway {
namespace {

/// The position of the total among a placeholder's arguments. The part follows.
constexpr unsigned TotalArgument = 1;

/// All that the private copy of one reduction flows into, as a value or, for an
/// array, as an address.
class Flow {
public:
  explicit Flow(CallBase &Start) : How(Reducer::of(Start)), Own{&Start} {
    Running.insert(&Start);
    for (size_t Next = 0; Next < Running.size(); ++Next)
      for (const Use &U : Running[Next]->uses())
        follow(U);
    for (const Instruction *I : drop_begin(Running))
      if (I->getType()->isFloatingPointTy())
        How.include(ruleOf(*I));
    // `if (x > m[k]) m[k] = x` is one of these.
    if (any_of(Stores, [&](const StoreInst *Store) {
          return !runs(Store->getValueOperand());
        }))
      How.include(NaNRule::Spreads);
  }

  /// Returns whether that changed a placeholder.
  bool assignRule() const {
    bool Changed = false;
    for (CallBase *Placeholder : Own)
      if (Reducer Old = Reducer::of(*Placeholder); Old.NaNs < How.NaNs) {
        Old.include(How.NaNs);
        Old.assignTo(*Placeholder);
        Changed = true;
      }
    return Changed;
  }

private:
  bool runs(const Value *V) const {
    return is_contained(Running, V) ||
           asCallTo(const_cast<Value *>(V), placeholder::Identity);
  }

  void follow(const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    const bool IsAddress = U->getType()->isPointerTy();
    if (asCallTo(I, placeholder::Combine) ||
        asCallTo(I, placeholder::Accumulate) ||
        asCallTo(I, placeholder::ArrayReduction))
      followPlaceholder(cast<CallBase>(*I), U);
    else if (isa<PHINode, SelectInst, FPExtInst, FPTruncInst, LoadInst,
                 GetElementPtrInst>(I) ||
             (isa<IntrinsicInst>(I) && I->getType() == U->getType()))
      Running.insert(I);
    else if (IsAddress && isa<StoreInst>(I))
      Stores.push_back(cast<StoreInst>(I));
    else if (IsAddress && isa<CallBase>(I))
      How.include(NaNRule::Spreads);
  }

  void followPlaceholder(CallBase &Call, const Use &U) {
    if (U.getOperandNo() == TotalArgument) {
      // An inner loop's reduction is a step of this one.
      How.include(Reducer::of(Call).NaNs);
      if (Call.getType()->isFloatingPointTy())
        Running.insert(&Call);
    } else if (U->getType()->isFloatingPointTy()) {
      Own.push_back(&Call);
    }
  }

  [[nodiscard]] NaNRule ruleOf(const Instruction &I) const {
    const auto Runs = [&](const Value *V) { return runs(V); };
    if (const std::optional<Reducer> Step = matchMinMaxStep(I, Runs))
      return Step->NaNs;
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
      return is_contained({Intrinsic::maxnum, Intrinsic::minnum,
                           Intrinsic::maximumnum, Intrinsic::minimumnum},
                          Call->getIntrinsicID())
                 ? NaNRule::Skips
                 : NaNRule::Spreads;
    const bool OnlyPassesOn =
        !isa<PHINode, SelectInst>(I) ||
        all_of(drop_begin(I.operands(), isa<SelectInst>(I) ? 1 : 0), Runs);
    return OnlyPassesOn ? NaNRule::KeepsStart : NaNRule::Spreads;
  }

  Reducer How;
  /// The placeholders that start and end it.
  SmallVector<CallBase *> Own;
  SmallSetVector<Instruction *, 16> Running;
  SmallVector<const StoreInst *> Stores;
};

} // namespace

void settleNaNRules(Function &Code) {
  SmallVector<CallBase *> Starts = callsTo(Code, placeholder::Identity);
  append_range(Starts, callsTo(Code, placeholder::ArrayReduction));
  erase_if(Starts, [](const CallBase *Start) {
    constexpr unsigned ZeroArgument = 4;
    const Value *Number = Start->getType()->isPointerTy()
                              ? Start->getArgOperand(ZeroArgument)
                              : Start;
    return !Reducer::of(*Start).isRealExtreme(Number->getType());
  });
  // The clean-up has merged the equal starts of different variables.
  for (CallBase *Start : to_vector(Starts))
    while (!Start->getType()->isPointerTy() && Start->hasNUsesOrMore(2)) {
      auto *Own = cast<CallBase>(Start->clone());
      Own->insertBefore(Start->getIterator());
      Start->use_begin()->set(Starts.emplace_back(Own));
    }
  // A rule passes from an inner loop's reduction to the one around it.
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (CallBase *Start : Starts)
      Changed |= Flow(*Start).assignRule();
  }
}

} // namespace gangway
