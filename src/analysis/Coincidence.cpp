#include "analysis/Coincidence.h"

#include "analysis/Independence.h"

using namespace llvm;

namespace gangway {

InputPairs findPairsToKeepApart(Facts &F, ArrayRef<const LoopNode *> Loops) {
  // Each costs host code, and their number grows with the square of the
  // arrays'.
  constexpr size_t MostTested = 200;
  InputPairs Tested;
  InputPairs Apart;
  for (const LoopNode *Node : Loops) {
    IndependenceTest Pairs(F, *Node);
    const SmallVector<const Access *> All = F.Memory.in(*Node->L);
    for (const Access *Write : All)
      for (const Access *Other : All)
        for (const InputPair &Pair : inputPairsOf(*Write, *Other)) {
          if (!Write->Writes || Apart.contains(Pair) ||
              !Node->Assumed.Disjoint.contains(Pair))
            continue;
          Assumptions Needed;
          const bool Meet = !inputNumber(Write->Base) ||
                            !inputNumber(Other->Base) ||
                            Pairs.test(*Write, *Other, Needed);
          if (!Meet && !Needed.IfSame.empty())
            Tested.insert(Pair);
          if (Meet || (Tested.size() > MostTested && Tested.back() == Pair))
            Apart.insert(Pair);
        }
  }
  return Apart;
}

} // namespace gangway
