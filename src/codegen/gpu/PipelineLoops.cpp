#include "codegen/gpu/PipelineLoops.h"

#include "plan/Streams.h"
#include "region/IRUtils.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// What is to be done to one loop, found before any is changed.
struct Pipeline {
  Instruction *Before;
  Instruction *End;
  PHINode *Counter;
  Value *Count;
  SmallPtrSet<const BasicBlock *, 4> Blocks;
  /// Each load, and the store of the iteration before.
  SmallVector<std::pair<LoadInst *, StoreInst *>> Recurrences;
  /// The loads of one array, each with how many steps it lies after the first.
  std::vector<SmallVector<std::pair<LoadInst *, int64_t>>> Queues;
};

Pipeline describe(Facts &F, const LoopNode &Node) {
  const Loop &L = *Node.L;
  Pipeline P{L.getLoopPreheader()->getTerminator(),
             L.getLoopLatch()->getTerminator(),
             Node.Counter,
             Node.Count,
             {L.block_begin(), L.block_end()},
             {},
             {}};
  const auto IsFixed = [&](Value *V) { return L.isLoopInvariant(V); };
  const auto IsEarly = [](Instruction *I) {
    return I->hasMetadata(note::Early);
  };
  for (const Stream &One :
       findStreams(F, F.Memory.in(L),
                   {{nullptr, nullptr, Node.Counter}, IsFixed, IsEarly})) {
    SmallVector<std::pair<LoadInst *, int64_t>> Queue;
    for (const Tap &At : One.Taps)
      if (At.IsEarly)
        Queue.emplace_back(cast<LoadInst>(At.At), At.Place[2]);
      else if (const Tap *Store = findStoreBefore(One, At);
               Store && At.At->hasMetadata(note::Recurs))
        P.Recurrences.emplace_back(cast<LoadInst>(At.At),
                                   cast<StoreInst>(Store->At));
    sort(Queue, less_second());
    if (!Queue.empty())
      P.Queues.push_back(std::move(Queue));
  }
  return P;
}

class Pipeliner {
public:
  Pipeliner(const Pipeline &P, const Schedule &S)
      : P(P), S(S), B(P.Before), Body(*P.Before->getFunction()) {}

  void run() {
    Last = B.CreateNSWSub(again(P.Count, nullptr), B.getInt64(1));
    SmallVector<std::pair<LoadInst *, Value *>> Replaced;
    for (const auto &[Load, Store] : P.Recurrences) {
      Value *Held = createEntryAlloca(Body, Load->getType());
      beforeLoop([&] { B.CreateStore(again(Load, B.getInt64(0)), Held); });
      B.SetInsertPoint(Store);
      B.CreateStore(Store->getValueOperand(), Held);
      Replaced.emplace_back(Load, Held);
    }
    for (const auto &Queue : P.Queues)
      readAhead(Queue, Replaced);
    for (const auto &[Load, Held] : Replaced)
      Load->setOperand(0, Held);
  }

private:
  /// A value of the loop, as it is in iteration `K`.
  Value *again(Value *V, Value *K) {
    return cloneExpression(B, V, [&](Value *Leaf) {
      const auto *I = dyn_cast<Instruction>(Leaf);
      if (Leaf == P.Counter)
        return K;
      return I && P.Blocks.contains(I->getParent()) ? nullptr : Leaf;
    });
  }

  void beforeLoop(function_ref<void()> Emit) {
    B.SetInsertPoint(P.Before);
    emitIf(B, B.CreateIsNotNeg(Last), Emit);
  }

  /// Past the loop's end it repeats the last iteration.
  Value *ahead(Value *K, int64_t Steps) {
    return emitMin(B, B.CreateNSWAdd(K, B.getInt64(Steps)), Last);
  }

  /// The foremost load feeds a queue, which those just behind it read too.
  void readAhead(ArrayRef<std::pair<LoadInst *, int64_t>> Loads,
                 SmallVectorImpl<std::pair<LoadInst *, Value *>> &Replaced) {
    LoadInst *Foremost = Loads.back().first;
    const int64_t Front = Loads.back().second;
    Type *T = Foremost->getType();
    std::map<int64_t, Value *> Queue;
    Value *Zero = B.getInt64(0);
    const auto Hold = [&](int64_t Step, Value *First) {
      B.CreateStore(First, Queue[Step] = createEntryAlloca(Body, T));
    };
    beforeLoop([&] {
      for (const int64_t N : seq<int64_t>(S.ReadAhead))
        Hold(Front + N, again(Foremost, ahead(Zero, N)));
      for (const auto &[Load, Step] : reverse(Loads))
        if (Queue.contains(Step + 1) && !Queue.contains(Step))
          Hold(Step, again(Load, Zero));
      emitFor(
          B, B.getInt64(S.ReadAhead),
          emitMin(B, B.getInt64(S.Ahead), B.CreateNSWAdd(Last, B.getInt64(1))),
          B.getInt64(1), [&](Value *K) {
            emitPrefetch(B, again(Foremost->getPointerOperand(), K));
          });
    });
    B.SetInsertPoint(P.End);
    for (const auto &[Step, Held] : Queue)
      B.CreateStore(Queue.contains(Step + 1)
                        ? B.CreateLoad(T, Queue.at(Step + 1))
                        : again(Foremost, ahead(P.Counter, S.ReadAhead)),
                    Held);
    if (S.Ahead != 0)
      emitPrefetch(
          B, again(Foremost->getPointerOperand(), ahead(P.Counter, S.Ahead)));
    for (const auto &[Load, Step] : Loads)
      if (Queue.contains(Step))
        Replaced.emplace_back(Load, Queue.at(Step));
  }

  const Pipeline &P;
  const Schedule &S;
  IRBuilder<> B;
  Function &Body;
  Value *Last = nullptr;
};

} // namespace

void pipelineInnerLoops(Function &Body, const Schedule &S) {
  std::vector<Pipeline> Found;
  {
    const Region None;
    Facts F(None, Body, false);
    for (const LoopNode &Node : F.Tree.Nodes)
      if (Node.Counter && Node.Children.empty()) {
        Found.push_back(describe(F, Node));
        // A whole turn of the queues then moves no register.
        if (!Found.back().Queues.empty())
          addStringMetadataToLoop(Node.L, "llvm.loop.unroll.count",
                                  S.ReadAhead);
      }
  }
  for (const Pipeline &P : Found)
    Pipeliner(P, S).run();
}

void emitPrefetch(IRBuilderBase &B, Value *Address) {
  // For reading, into a middle level of the data caches.
  B.CreateIntrinsic(Intrinsic::prefetch, B.getPtrTy(),
                    {Address, B.getInt32(0), B.getInt32(2), B.getInt32(1)});
}

} // namespace gangway
