#include "codegen/cpu/Widen.h"

#include "codegen/cpu/WideOperations.h"
#include "prepare/Cleanup.h"
#include "prepare/InlineCallees.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// Turns the control flow into masks, and leaves the rest to `WideOperations`.
/// Phis and masks are variables until the end.
class Widener {
public:
  Widener(const Divergence &D, const WideShape &Shape)
      : D(D), Scalar(D.Tree.F), Shape(Shape), B(Scalar.getContext()),
        Wide(B, Shape.Lanes), Operations(B, D, Shape) {}

  WorkingCopy run() {
    SmallVector<Type *> Parameters;
    for (const Argument &Parameter : Scalar.args())
      Parameters.push_back(Operations.typeOf(&Parameter));
    if (Shape.Masked)
      Parameters.push_back(Wide.allLanes()->getType());
    Type *Returned = Wide.typeOf(Scalar.getReturnType());
    New = createWorkingCopy(Scalar,
                            FunctionType::get(Returned, Parameters, false));
    for (auto [Old, Parameter] : zip(Scalar.args(), New->args()))
      Operations.set(&Old, &Parameter);
    ReturnInst *Return = ReturnInst::Create(
        B.getContext(),
        Returned->isVoidTy() ? nullptr : PoisonValue::get(Returned),
        &New->getEntryBlock());
    B.SetInsertPoint(Return);
    if (!Returned->isVoidTy())
      Result = createEntryAlloca(*New, Returned);
    Value *Mask = Wide.allLanes();
    emitBlock(Scalar.getEntryBlock(),
              Shape.Masked ? New->getArg(Scalar.arg_size()) : Mask);
    if (Result)
      Return->setOperand(0, read(Result));
    promoteLocals(*New);
    return WorkingCopy(New);
  }

private:
  Value *read(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }

  /// The lanes that have come to a block, or just whether they have if they all
  /// go the same way.
  AllocaInst *arrivalsAt(const BasicBlock *Block) {
    AllocaInst *&Variable = Variables[Block];
    if (!Variable)
      Variable = createEntryAlloca(
          *New, D.isSplit(Block) ? Wide.allLanes()->getType() : B.getInt1Ty());
    return Variable;
  }

  AllocaInst *variableOf(const PHINode &Phi) {
    AllocaInst *&Variable = Variables[&Phi];
    if (!Variable)
      Variable = createEntryAlloca(*New, Operations.typeOf(&Phi));
    return Variable;
  }

  void forgetArrivals(const BasicBlock *Block) {
    AllocaInst *Arrivals = arrivalsAt(Block);
    B.CreateStore(Constant::getNullValue(Arrivals->getAllocatedType()),
                  Arrivals);
    for (const PHINode &Phi : Block->phis())
      B.CreateStore(PoisonValue::get(Operations.typeOf(&Phi)), variableOf(Phi));
  }

  void emitTree(BasicBlock &Block, Value *Outer) {
    const auto LanesAmong = [&](Value *Arrivals) {
      return D.isSplit(&Block) ? Arrivals : Outer;
    };
    if (D.Tree.Loops.isLoopHeader(&Block)) {
      Instruction *Rest = &*B.GetInsertPoint();
      BasicBlock *Again = Rest->getParent()->splitBasicBlock(Rest, "lanes");
      B.SetInsertPoint(Rest);
      emitBlock(Block, LanesAmong(read(arrivalsAt(&Block))));
      Value *GoesOn = Wide.any(read(arrivalsAt(&Block)));
      BasicBlock *Last = Rest->getParent();
      BasicBlock *After = Last->splitBasicBlock(Rest, "lanes.end");
      ReplaceInstWithInst(Last->getTerminator(),
                          BranchInst::Create(Again, After, GoesOn));
      B.SetInsertPoint(Rest);
    } else if (D.Tree[&Block].IsCertain) {
      emitBlock(Block, Outer);
    } else {
      Value *Arrivals = read(arrivalsAt(&Block));
      emitIf(B, Wide.any(Arrivals),
             [&] { emitBlock(Block, LanesAmong(Arrivals)); });
    }
  }

  void emitBlock(BasicBlock &Block, Value *Mask) {
    const ArrayRef<BasicBlock *> Children = D.Tree[&Block].Children;
    for (PHINode &Phi : Block.phis())
      Operations.set(&Phi, read(variableOf(Phi)));
    if (D.Tree.Loops.isLoopHeader(&Block))
      forgetArrivals(&Block);
    for (const BasicBlock *Child : Children)
      forgetArrivals(Child);
    for (Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.end())) {
      B.SetCurrentDebugLocation(I.getDebugLoc());
      if (const auto *Branch = dyn_cast<BranchInst>(&I))
        emitBranch(*Branch, Mask);
      else if (isa<ReturnInst>(I) && Result)
        B.CreateStore(
            Wide.blend(Mask, Operations.wide(I.getOperand(0)), read(Result)),
            Result);
      else if (!I.isTerminator())
        Operations.emit(I, Mask);
    }
    for (BasicBlock *Child : Children)
      emitTree(*Child, Mask);
  }

  void emitBranch(const BranchInst &Branch, Value *Mask) {
    Value *Taken = Branch.isConditional()
                       ? Operations.uniformOrWide(Branch.getCondition())
                       : B.getTrue();
    for (const unsigned N : seq(Branch.getNumSuccessors()))
      emitEdge(Branch.getParent(), Branch.getSuccessor(N), Mask,
               N == 0 ? Taken : B.CreateNot(Taken));
  }

  void emitEdge(const BasicBlock *From, const BasicBlock *To, Value *Mask,
                Value *Taken) {
    // Not `and`: a lane that is not here may hold poison.
    Value *Going =
        Taken->getType()->isVectorTy()
            ? B.CreateLogicalAnd(Mask, Taken)
            : Wide.blend(Taken, Mask, Constant::getNullValue(Mask->getType()));
    AllocaInst *Arrivals = arrivalsAt(To);
    Value *Coming = D.isSplit(To) ? Going : Taken;
    // Otherwise the block is certain, and nothing reads them.
    if (Coming->getType() == Arrivals->getAllocatedType())
      B.CreateStore(B.CreateOr(read(Arrivals), Coming), Arrivals);
    for (const PHINode &Phi : To->phis()) {
      Value *Old = Phi.getIncomingValueForBlock(From);
      Value *V =
          D.strideOf(&Phi) ? Operations.first(Old) : Operations.wide(Old);
      // Elsewhere, the edge that all lanes take is the last to set it.
      if (D.isJoin(To))
        V = Wide.blend(Going, V, read(variableOf(Phi)));
      B.CreateStore(V, variableOf(Phi));
    }
  }

  const Divergence &D;
  Function &Scalar;
  const WideShape &Shape;
  IRBuilder<> B;
  WideBuilder Wide;
  WideOperations Operations;
  Function *New = nullptr;
  AllocaInst *Result = nullptr;
  DenseMap<const Value *, AllocaInst *> Variables;
};

} // namespace

WorkingCopy widen(const Divergence &D, const WideShape &Shape) {
  return Widener(D, Shape).run();
}

} // namespace gangway
