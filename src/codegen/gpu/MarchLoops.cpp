/// `Walk::March`: a lane keeps a window of each of a stencil's columns in
/// registers, and at each step loads only what enters it.
#include "codegen/gpu/GridLoops.h"
#include "codegen/gpu/PointIndices.h"
#include "plan/Streams.h"
#include "prepare/Cleanup.h"
#include "prepare/InlineCallees.h"
#include "region/IRUtils.h"

#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gangway {
namespace {

/// The arguments of the body that count along the parts of a `Cell`.
std::array<Value *, 3> countersOf(Function &Body, const Schedule &S) {
  const auto Along = [&](unsigned Index) {
    return Body.getArg(S.Axes[Index].Loops[0]);
  };
  return {Along(0), S.Axes[1].Each > 1 ? Along(1) : nullptr,
          Along(S.PointAxis)};
}

class MarchLoops : GridLoops {
public:
  MarchLoops(IRBuilderBase &B, BandCall &Call, const Schedule &S)
      : GridLoops(B, Call, S), Body(Call.body()), F(None, Body, false),
        Rows(S.Axes[1].Each) {
    const std::array<Value *, 3> Counters = countersOf(Body, S);
    const auto IsFixed = [&](Value *V) {
      return isa<Argument>(V) && !is_contained(Counters, V) &&
             V != Body.getArg(Call.Nest.Depth);
    };
    const auto IsEarly = [](Instruction *I) {
      return I->hasMetadata(EarlyMetadata);
    };
    const SmallVector<const Access *> All(make_pointer_range(F.Memory.all()));
    for (Stream &One : findStreams(F, All, {Counters, IsFixed, IsEarly}))
      Walked.push_back({std::move(One), {}, nullptr, {}});
    liftTaps();
  }

  void emit() {
    forEachTile(
        [&](unsigned Index) { return laneShare(Index); },
        [&] { emitIf(B, B.CreateIsNotNeg(At[0]), [&] { emitTile(); }); });
  }

private:
  struct Walker : Stream {
    std::array<Value *, 3> Steps;
    /// A local: the bytes from `Base` to the origin, at this step.
    Value *Offset;
    /// A local for each value of the windows.
    std::map<Cell, Value *> Held;
  };

  /// Copies the body, with a parameter for the value of each early tap and for
  /// the address of each other.
  void liftTaps() {
    SmallVector<Type *> Types(Body.getFunctionType()->params());
    for (const Walker &W : Walked)
      for (const Tap &One : W.Taps)
        Types.push_back(One.IsEarly ? W.Element : B.getPtrTy());
    Lifted = createWorkingCopy(
        Body, FunctionType::get(Body.getReturnType(), Types, false));
    Lifted->getEntryBlock().eraseFromParent();
    ValueToValueMapTy Map;
    Argument *Next = Lifted->arg_begin();
    for (const Argument &Old : Body.args())
      Map[&Old] = Next++;
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(Lifted, &Body, Map,
                      CloneFunctionChangeType::LocalChangesOnly, Returns);
    for (const Walker &W : Walked)
      for (const Tap &One : W.Taps) {
        auto *Copy = cast<Instruction>(Map[One.At]);
        if (One.IsEarly)
          replaceAndErase(Copy, Next++);
        else
          Copy->setOperand(isa<StoreInst>(Copy) ? 1 : 0, Next++);
      }
    removeDeadCode(*Lifted);
  }

  /// A value of the body, for the iteration that is selected.
  Value *evaluate(Value *V) {
    return cloneExpression(B, V, [&](Value *Leaf) {
      const auto *Parameter = dyn_cast<Argument>(Leaf);
      return Parameter ? Call.arguments()[Parameter->getArgNo()] : nullptr;
    });
  }

  Value *evaluate(const Polynomial &P) {
    Value *Sum = number(0);
    for (const auto &[Product, Factor] : P.terms()) {
      Value *Term = number(Factor);
      for (const Symbol Part : Product)
        Term = B.CreateMul(Term,
                           B.CreateSExtOrTrunc(evaluate(F.Model.valueOf(Part)),
                                               B.getInt64Ty()));
      Sum = B.CreateAdd(Term, Sum);
    }
    return Sum;
  }

  Value *addressOf(const Walker &W, Value *Origin, const Cell &Place) {
    const auto Steps = [&](unsigned Part) {
      return B.CreateMul(W.Steps[Part], number(Place[Part]));
    };
    return B.CreatePtrAdd(
        B.CreatePtrAdd(Origin, B.CreateAdd(Steps(2), Steps(1))), Steps(0));
  }

  /// Loads the steps of each window that `Range` gives.
  void fill(Walker &W, Value *Origin,
            function_ref<std::pair<int64_t, int64_t>(int64_t, int64_t)> Range) {
    Align Aligned = Body.getDataLayout().getABITypeAlign(W.Element);
    for (const Tap &One : W.Taps)
      Aligned = std::min(Aligned, getLoadStoreAlignment(One.At));
    for (const auto &[Across, Window] : W.windows(Rows)) {
      const auto [Begin, End] = Range(Window.first, Window.second);
      for (const int64_t Step : seq(Begin, End)) {
        const Cell Place{Across.first, Across.second, Step};
        Value *&Local = W.Held[Place];
        if (!Local)
          Local =
              createEntryAlloca(*B.GetInsertBlock()->getParent(), W.Element);
        B.CreateStore(B.CreateAlignedLoad(W.Element,
                                          addressOf(W, Origin, Place), Aligned),
                      Local);
      }
    }
  }

  /// Left alone, LLVM would give each address a register of its own.
  Value *originOf(const Walker &W) {
    return B.CreatePtrAdd(
        evaluate(W.Base),
        emitPinnedCounter(B, B.CreateLoad(B.getInt64Ty(), W.Offset)));
  }

  void prefetch(const Walker &W, Value *Origin) {
    const Stream::Windows Own = W.windows(1);
    const auto Longest = std::ranges::max_element(Own, {}, [](const auto &One) {
      return One.second.second - One.second.first;
    });
    if (Longest == Own.end())
      return;
    for (const unsigned Step : seq(S.Unroll))
      for (const unsigned Row : seq(Rows))
        B.CreateIntrinsic(
            Intrinsic::prefetch, B.getPtrTy(),
            {addressOf(W, Origin,
                       {Longest->first.first, Longest->first.second + Row,
                        Longest->second.second + S.Ahead + Step}),
             B.getInt32(0), B.getInt32(2), B.getInt32(1)});
  }

  void selectPoint(Value *Row, Value *Step) {
    SmallVector<Value *, 3> Places = At;
    Places[1] = Row;
    Places[S.PointAxis] = Step;
    select(Places);
  }

  void runPoint(ArrayRef<Value *> Origins, Value *First, unsigned Row,
                unsigned Step) {
    selectPoint(B.CreateNSWAdd(At[1], number(Row)),
                B.CreateNSWAdd(First, number(Step)));
    SmallVector<Value *> With(Call.arguments());
    With[Call.Nest.Depth] = B.CreateLoad(Body.getReturnType(), Call.carried());
    for (auto [W, Origin] : zip(Walked, Origins))
      for (const Tap &One : W.Taps) {
        const Cell Place{One.Place[0], One.Place[1] + Row, One.Place[2] + Step};
        With.push_back(One.IsEarly ? B.CreateLoad(W.Element, W.Held[Place])
                                   : addressOf(W, Origin, Place));
      }
    B.CreateStore(Call.runPiece(B, *Lifted, With), Call.carried());
  }

  void emitSteps(Value *First) {
    SmallVector<Value *> Origins;
    for (Walker &W : Walked) {
      Origins.push_back(originOf(W));
      fill(W, Origins.back(), [&](int64_t, int64_t Last) {
        return std::pair(Last, Last + S.Unroll);
      });
    }
    if (S.Ahead != 0)
      for (auto [W, Origin] : zip(Walked, Origins))
        prefetch(W, Origin);
    for (const unsigned Step : seq(S.Unroll))
      for (const unsigned Row : seq(Rows))
        runPoint(Origins, First, Row, Step);
    for (Walker &W : Walked) {
      for (const auto &[Place, Local] : W.Held)
        if (const auto Later =
                W.Held.find({Place[0], Place[1], Place[2] + S.Unroll});
            Later != W.Held.end())
          B.CreateStore(B.CreateLoad(W.Element, Later->second), Local);
      B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), W.Offset),
                                B.CreateMul(W.Steps[2], number(S.Unroll))),
                    W.Offset);
    }
  }

  void march(Value *End) {
    SmallVector<Value *, 3> Pinned;
    for (Value *Place : At)
      Pinned.push_back(emitPinnedCounter(B, Place));
    select(Pinned);
    for (Walker &W : Walked) {
      for (auto [Step, Stride] : zip(W.Steps, W.Strides))
        Step = evaluate(Stride);
      W.Offset =
          createEntryAlloca(*B.GetInsertBlock()->getParent(), B.getInt64Ty());
      B.CreateStore(evaluate(W.Origin), W.Offset);
      fill(W, originOf(W),
           [](int64_t First, int64_t Last) { return std::pair(First, Last); });
    }
    // A narrow counter saves registers.
    Value *First = At[S.PointAxis];
    emitFor(
        B, B.getInt32(0),
        B.CreateTrunc(B.CreateSub(End, First), B.getInt32Ty()),
        B.getInt32(S.Unroll),
        [&](Value *Done) {
          emitSteps(B.CreateNSWAdd(First, B.CreateZExt(Done, B.getInt64Ty())));
        },
        noUnrollHint(B.getContext()));
  }

  /// What does not fill a lane's rows or steps runs a point at a time.
  void emitTile() {
    Value *First = At[S.PointAxis];
    Value *End = emitMin(B, B.CreateNSWAdd(First, Points), Counts[S.PointAxis]);
    Value *RowsEnd = B.CreateNSWAdd(At[1], number(Rows));
    Value *Rest = B.CreateSelect(
        B.CreateICmpSLE(RowsEnd, Counts[1]),
        B.CreateNSWSub(
            End, B.CreateURem(B.CreateNSWSub(End, First), number(S.Unroll))),
        First);
    emitIf(B, B.CreateICmpSLT(First, Rest), [&] { march(Rest); });
    Metadata *Rolled = noUnrollHint(B.getContext());
    const auto RunRow = [&](Value *Row) {
      emitFor(
          B, Rest, End, number(1),
          [&](Value *Step) {
            selectPoint(Row, Step);
            for (Value *&Counter : Call.arguments().take_front(Call.Nest.Depth))
              Counter = emitPinnedCounter(B, Counter);
            Call.run(B);
          },
          Rolled);
    };
    if (Rows == 1)
      RunRow(At[1]);
    else
      emitFor(B, At[1], emitMin(B, RowsEnd, Counts[1]), number(1), RunRow,
              Rolled);
  }

  const Region None;
  Function &Body;
  Facts F;
  unsigned Rows;
  std::vector<Walker> Walked;
  Function *Lifted = nullptr;
};

} // namespace

void emitMarchLoops(IRBuilderBase &B, BandCall &Call, const Schedule &S) {
  MarchLoops(B, Call, S).emit();
}

} // namespace gangway
