#include "analysis/Divergence.h"

#include "analysis/LoopTree.h"
#include "region/IRUtils.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gangway {
namespace {

using StrideLookup = function_ref<Stride(const Value *)>;

/// `X + Y * Factor`, which may wrap.
Stride addScaled(Stride X, Stride Y, uint64_t Factor) {
  return X && Y ? Stride(uint64_t(*X) + (uint64_t(*Y) * Factor)) : std::nullopt;
}

Stride strideOfAddress(const GetElementPtrInst &Address, StrideLookup Of) {
  constexpr unsigned Bits = 64;
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(Bits, 0);
  if (!Address.collectOffset(Address.getDataLayout(), Bits, Indices, Fixed))
    return std::nullopt;
  Stride Total = Of(Address.getPointerOperand());
  for (const auto &[Index, Scale] : Indices) {
    if (Of(Index) != 0 && !Index->getType()->isIntegerTy(Bits))
      return std::nullopt;
    Total = addScaled(Total, Of(Index), Scale.getZExtValue());
  }
  return Total;
}

/// Whether to run it once does for all lanes that give it the same operands.
bool mayBeShared(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isSimple();
  return !I.mayHaveSideEffects() ||
         asCallTo(const_cast<Instruction *>(&I), placeholder::Storage);
}

Stride strideOfOperation(const Instruction &I, StrideLookup Of) {
  if (all_of(I.operands(), [&](const Value *V) { return Of(V) == 0; }))
    return mayBeShared(I) ? Stride(0) : std::nullopt;
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return strideOfAddress(*Address, Of);
  if (!I.getType()->isIntOrPtrTy() || I.getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  const auto Operand = [&](unsigned N) { return Of(I.getOperand(N)); };
  const auto Fixed = [&](unsigned N) {
    return dyn_cast<ConstantInt>(I.getOperand(N));
  };
  switch (I.getOpcode()) {
  case Instruction::Add:
    return addScaled(Operand(0), Operand(1), 1);
  case Instruction::Sub:
    return addScaled(Operand(0), Operand(1), -1);
  case Instruction::Mul:
    for (const unsigned N : {0, 1})
      if (Fixed(N))
        return addScaled(0, Operand(1 - N), Fixed(N)->getSExtValue());
    return std::nullopt;
  case Instruction::Shl:
    return Fixed(1) ? addScaled(0, Operand(0),
                                uint64_t(1) << Fixed(1)->getLimitedValue(63))
                    : std::nullopt;
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::Freeze:
    return Operand(0);
  case Instruction::Select:
    return Operand(0) == 0 && Operand(1) == Operand(2) ? Operand(1)
                                                       : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace

const PHINode *counterOf(const Loop &L) {
  for (const PHINode &Phi : L.getHeader()->phis())
    if (Phi.hasMetadata(CounterMetadata))
      return &Phi;
  return nullptr;
}

std::optional<int64_t> fixedTripsOf(const Loop &L) {
  const auto *Test =
      dyn_cast<ICmpInst>(L.getHeader()->getTerminator()->getOperand(0));
  const auto *Count = Test && Test->getOperand(0) == counterOf(L)
                          ? dyn_cast<ConstantInt>(Test->getOperand(1))
                          : nullptr;
  if (!Count)
    return std::nullopt;
  return std::max<int64_t>(1, Count->getSExtValue());
}

BlockTree::BlockTree(Function &F) : F(F), Dominators(F), Loops(Dominators) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Node New;
    for (const DomTreeNode *Above = Dominators[Block]->getIDom();
         Above && !New.Parent; Above = Above->getIDom())
      if (const Loop *L = Loops.getLoopFor(Above->getBlock());
          !L || L->contains(Block))
        New.Parent = Above->getBlock();
    if (New.Parent)
      Nodes[New.Parent].Children.push_back(Block);
    if (New.Parent && !Loops.isLoopHeader(Block))
      addWaysTo(Block, New);
    Nodes[Block] = std::move(New);
  }
}

void BlockTree::addWaysTo(BasicBlock *Block, Node &New) const {
  SmallSetVector<BasicBlock *, 16> Ways;
  Ways.insert(Block);
  for (size_t Next = 0; Next < Ways.size(); ++Next)
    if (Ways[Next] != New.Parent)
      Ways.insert_range(predecessors(Ways[Next]));
  for (BasicBlock *Before : drop_begin(Ways)) {
    const auto *Branch = cast<BranchInst>(Before->getTerminator());
    if (Branch->isConditional())
      New.Forks.push_back(Branch);
    New.IsCertain &= all_of(successors(Before), [&](BasicBlock *After) {
      return After != New.Parent && Ways.contains(After);
    });
  }
}

// Starts from the hope that nothing differs, and gives that up step by step.
Divergence::Divergence(const BlockTree &Tree, const Strides &Given)
    : Tree(Tree), Exact(Given) {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (BasicBlock *Block : Tree.Nodes.keys()) {
      Changed |= updateControl(*Block);
      for (const Instruction &I : *Block) {
        if (Given.contains(&I) || I.isTerminator())
          continue;
        const auto *Phi = dyn_cast<PHINode>(&I);
        const Stride Found =
            Phi ? strideOfPhi(*Phi) : strideOfOperation(I, [&](const Value *V) {
              return strideOf(V);
            });
        const auto [Known, IsNew] = Exact.try_emplace(&I, Found);
        const bool Differs = Known->second && Known->second != Found;
        if (Differs)
          Known->second = std::nullopt;
        Changed |= IsNew || Differs;
      }
    }
  }
  for (const BasicBlock *Block : Tree.Nodes.keys())
    for (const Instruction &I : *Block)
      if (!strideOf(&I))
        if (const Stride Guess = guessStride(I))
          Likely[&I] = Guess;
}

Stride Divergence::strideOf(const Value *V) const {
  return Exact.lookup_or(V, Stride(0));
}

Stride Divergence::likelyStrideOf(const Value *V) const {
  return Likely.lookup_or(V, strideOf(V));
}

bool Divergence::losesLanes(const Loop &L) const {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return any_of(Exiting, [&](const BasicBlock *Block) {
    if (!isUniform(cast<BranchInst>(Block->getTerminator())->getCondition()))
      return true;
    while (Block != L.getHeader() && !isSplit(Block))
      Block = Tree[Block].Parent;
    return Block != L.getHeader();
  });
}

bool Divergence::updateControl(BasicBlock &Block) {
  if (Tree.Loops.isLoopHeader(&Block))
    return losesLanes(*Tree.Loops.getLoopFor(&Block)) &&
           Split.insert(&Block).second;
  const BlockTree::Node &Node = Tree[&Block];
  const bool Forks = any_of(Node.Forks, [&](const BranchInst *Branch) {
    return !isUniform(Branch->getCondition());
  });
  bool Meets = Forks && Block.hasNPredecessorsOrMore(2);
  for (const BasicBlock *Before : predecessors(&Block))
    for (const Loop *Left = Tree.Loops.getLoopFor(Before);
         Left && !Left->contains(&Block); Left = Left->getParentLoop())
      Meets |= isSplit(Left->getHeader());
  const bool NewJoin = Meets && Joins.insert(&Block).second;
  return (Forks && !Node.IsCertain && Split.insert(&Block).second) || NewJoin;
}

Stride Divergence::strideOfPhi(const PHINode &Phi) const {
  if (isJoin(Phi.getParent()))
    return std::nullopt;
  std::optional<Stride> Common;
  for (const Value *From : Phi.incoming_values()) {
    if (isa<Instruction>(From) && !Exact.contains(From))
      continue;
    if (Common && *Common != strideOf(From))
      return std::nullopt;
    Common = strideOf(From);
  }
  return Common.value_or(Stride(0));
}

Stride Divergence::guessStride(const Instruction &I) const {
  constexpr uint64_t LongPeriod = 63;
  const auto Of = [&](const Value *V) { return likelyStrideOf(V); };
  const auto OfMoving = [&](auto &&Choices) -> Stride {
    for (const Value *Choice : Choices)
      if (Of(Choice) != 0)
        return Of(Choice);
    return std::nullopt;
  };
  if (!I.getType()->isIntOrPtrTy() || I.mayReadOrWriteMemory())
    return std::nullopt;
  if (isa<SExtInst, ZExtInst>(I))
    return Of(I.getOperand(0));
  if (const auto *Clamp = dyn_cast<MinMaxIntrinsic>(&I))
    return OfMoving(Clamp->args());
  if (isa<SelectInst>(I))
    return OfMoving(drop_begin(I.operands()));
  if (isa<PHINode>(I))
    return Tree.Loops.isLoopHeader(I.getParent()) ? std::nullopt
                                                  : OfMoving(I.operands());
  if (!I.isIntDivRem() && I.getOpcode() != Instruction::And)
    return strideOfOperation(I, Of);
  const auto *Period = dyn_cast<ConstantInt>(I.getOperand(1));
  if (!isUniform(I.getOperand(1)) || Of(I.getOperand(0)) != 1 ||
      (Period && Period->getValue().ult(LongPeriod)))
    return std::nullopt;
  return is_contained({Instruction::SDiv, Instruction::UDiv}, I.getOpcode())
             ? 0
             : 1;
}

} // namespace gangway
