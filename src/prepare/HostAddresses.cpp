#include "prepare/HostAddresses.h"

#include "analysis/Accesses.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {
namespace {

constexpr StringLiteral PointerAttribute = "gangway-pointer";

/// Whether the code can tell that the pointer is null, other than by a crash.
bool mayBeTested(Value *Pointer) {
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(Pointer);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    for (const Use &U : Seen[Next]->uses()) {
      User *By = U.getUser();
      if (isa<PHINode, SelectInst>(By))
        Seen.insert(By);
      else if (isa<ICmpInst>(By)
                   ? any_of(By->operands(), IsaPred<ConstantPointerNull>)
               : isa<StoreInst>(By)
                   ? U.getOperandNo() == 0
                   : isa<CallBase>(By) && !isa<IntrinsicInst>(By))
        return true;
    }
  return false;
}

void markTestedPointers(const Region &R, Function &Code) {
  for (CallBase *Call : callsTo(Code, placeholder::Input))
    if (CallBase *Read = asCallTo(R.inputOf(Call)->Host, placeholder::HostRead);
        Read && Call->getType()->isPointerTy() &&
        pointerReadOf(*Read) == abi::PointerRead::Followed && mayBeTested(Call))
      setPointerRead(*Read, abi::PointerRead::Tested);
}

/// Computes a pointer's host address beside it, as an `i64`.
class HostAddresses {
public:
  HostAddresses(Region &R, Function &Code) : R(R), Code(Code) {}

  [[nodiscard]] bool isKnown(Value *Pointer) const {
    SmallSetVector<Value *, 8> Seen;
    Seen.insert(Pointer);
    for (size_t Next = 0; Next < Seen.size(); ++Next) {
      Value *V = Seen[Next];
      if (isa<ConstantData>(V) || R.inputOf(V))
        continue;
      if (!isa<GetElementPtrInst, PHINode, SelectInst>(V))
        return false;
      for (Value *Operand : cast<Instruction>(V)->operands())
        if (Operand->getType()->isPointerTy())
          Seen.insert(Operand);
    }
    return true;
  }

  Value *of(Value *Pointer) {
    Type *I64 = Type::getInt64Ty(Code.getContext());
    if (isa<ConstantData>(Pointer))
      return ConstantInt::get(I64, 0);
    if (Value *Address = Known.lookup(Pointer))
      return Address;
    IRBuilder<> B(cast<Instruction>(Pointer));
    if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
      PHINode *Address = B.CreatePHI(I64, 2, Phi->getName());
      Known[Pointer] = Address;
      for (const Use &From : Phi->incoming_values())
        Address->addIncoming(of(From), Phi->getIncomingBlock(From));
      return Address;
    }
    Value *Address = nullptr;
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer)) {
      Value *Base = of(Step->getPointerOperand());
      Address =
          B.CreateAdd(Base, emitGEPOffset(&B, Code.getDataLayout(), Step));
    } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
      Value *IfTrue = of(Select->getTrueValue());
      Address = B.CreateSelect(Select->getCondition(), IfTrue,
                               of(Select->getFalseValue()));
    } else {
      IRBuilder<> Host(R.HostPoint);
      const Input &In = *R.inputOf(Pointer);
      Address =
          R.addInput(Code, {"", In.Where, Host.CreatePtrToInt(In.Host, I64)});
    }
    return Known[Pointer] = Address;
  }

private:
  Region &R;
  Function &Code;
  DenseMap<Value *, Value *> Known;
};

} // namespace

void setPointerRead(CallBase &Read, abi::PointerRead How) {
  Read.addFnAttr(Attribute::get(Read.getContext(), PointerAttribute,
                                std::to_string(uint32_t(How))));
}

abi::PointerRead pointerReadOf(const CallBase &Read) {
  uint32_t How = 0;
  Read.getFnAttr(PointerAttribute).getValueAsString().getAsInteger(10, How);
  return abi::PointerRead(How);
}

bool givesPointer(const CallBase &Result) {
  return Result.getArgOperand(1)->getType()->isPointerTy() ||
         Result.hasFnAttr(PointerAttribute);
}

void comparePointersOnHost(Region &R, Function &Code) {
  markTestedPointers(R, Code);
  HostAddresses Addresses(R, Code);
  const auto IsMapped = [&](Value *Pointer) {
    const SmallVector<Value *, 1> Objects = objectsOf(Pointer);
    return Addresses.isKnown(Pointer) && !Objects.empty() &&
           all_of(Objects, [&](Value *Object) {
             return R.inputOf(Object)->Map != Mapping::None;
           });
  };
  // A pointer that walks one array needs no second counter to find its end.
  const auto WalksOneArray = [](Value *X, Value *Y) {
    const SmallVector<Value *, 1> Objects = objectsOf(X);
    return Objects.size() == 1 && Objects == objectsOf(Y) &&
           (getUnderlyingObject(X, 0) != Objects[0] ||
            getUnderlyingObject(Y, 0) != Objects[0]);
  };
  for (Instruction *I : instructionsOf<Instruction>(Code)) {
    Value *X = nullptr;
    Value *Y = nullptr;
    CmpPredicate Order;
    const bool IsDistance =
        match(I, m_Sub(m_PtrToInt(m_Value(X)), m_PtrToInt(m_Value(Y))));
    if ((!IsDistance && !match(I, m_ICmp(Order, m_Value(X), m_Value(Y)))) ||
        !X->getType()->isPointerTy() || !IsMapped(X) || !IsMapped(Y) ||
        WalksOneArray(X, Y))
      continue;
    X = Addresses.of(X);
    Y = Addresses.of(Y);
    IRBuilder<> B(I);
    replaceAndErase(I, IsDistance
                           ? B.CreateTrunc(B.CreateSub(X, Y), I->getType())
                           : B.CreateICmp(Order, X, Y));
  }
}

void returnPointersToHost(Region &R, Function &Code) {
  HostAddresses Addresses(R, Code);
  for (CallBase *Result : callsTo(Code, placeholder::Result)) {
    Value *Variable = Result->getArgOperand(0);
    Value *Last = Result->getArgOperand(1);
    if (!Last->getType()->isPointerTy() || !Addresses.isKnown(Last))
      continue;
    Last = Addresses.of(Last);
    IRBuilder<> B(Result);
    emitPlaceholder(B, placeholder::Result, B.getVoidTy(),
                    {Variable, Last, PoisonValue::get(Last->getType())},
                    MemoryEffects::inaccessibleMemOnly())
        ->addFnAttr(Attribute::get(B.getContext(), PointerAttribute));
    Result->eraseFromParent();
  }
}

} // namespace gangway
