#include "analysis/Strides.h"

#include "abi/Primitives.h"
#include "region/IRUtils.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace gangway {
namespace {

constexpr double Scattered = 8;

SmallVector<const Access *> sharedAccesses(Facts &F, const LoopNode &Scope) {
  SmallVector<const Access *> Found = F.Memory.in(*Scope.L);
  erase_if(Found, [](const Access *A) {
    return isLocal(A->Base) || !isa_and_nonnull<ConstantInt>(A->Bytes);
  });
  return Found;
}

int64_t sizeOf(const Access &A) {
  return std::max<int64_t>(1, cast<ConstantInt>(A.Bytes)->getSExtValue());
}

/// Whether `V` follows the counter through clamps, wraps and divisions alone.
bool followsClosely(Value *V, const PHINode *Counter) {
  auto *I = dyn_cast<Instruction>(V);
  if (V == Counter || !I || !dependsOn(V, Counter))
    return true;
  const bool Scales =
      is_contained({Instruction::Mul, Instruction::Shl}, I->getOpcode());
  return isArithmetic(*I) && !Scales && all_of(I->operands(), [&](Value *Part) {
           return followsClosely(Part, Counter);
         });
}

/// In bytes; nothing if memory decides it.
std::optional<Polynomial> strideOf(Facts &F, const Access &A,
                                   const LoopNode &Node) {
  if (dependsOn(A.Base, Node.Counter))
    return std::nullopt;
  const Polynomial Offset = F.Model.offsetOf(A).Value;
  Polynomial Stride;
  for (const Symbol S : Offset.symbols()) {
    Value *Part = F.Model.valueOf(S);
    if (!dependsOn(Part, Node.Counter))
      continue;
    if (!followsClosely(Part, Node.Counter))
      return std::nullopt;
    Stride = Stride + Offset.coefficient(S);
  }
  return Stride;
}

double costOf(Facts &F, const Access &A, const LoopNode &Node) {
  const std::optional<Polynomial> Stride = strideOf(F, A, Node);
  const std::optional<int64_t> Bytes =
      Stride ? Stride->asConstant() : std::nullopt;
  if (!Bytes)
    return Scattered;
  // One address for all lanes is cheapest.
  constexpr double Broadcast = 0.25;
  return std::clamp(std::abs(double(*Bytes)) / double(sizeOf(A)), Broadcast,
                    Scattered);
}

/// Orders long strides: `m*n` after `m` after any constant.
double lengthOf(Facts &F, const LoopNode &Node, const LoopNode &Scope) {
  constexpr double TypicalSize = 1000;
  double Sum = 0;
  unsigned Moving = 0;
  for (const Access *A : sharedAccesses(F, Scope)) {
    const Polynomial Stride =
        strideOf(F, *A, Node).value_or(Polynomial(INT32_MAX));
    double Length = 0;
    for (const auto &[Product, Factor] : Stride.terms())
      Length +=
          std::abs(double(Factor)) * std::pow(TypicalSize, Product.size());
    if (Length > 0) {
      Sum += std::log(Length);
      ++Moving;
    }
  }
  return Moving ? Sum / Moving : HUGE_VAL;
}

} // namespace

bool dependsOn(Value *V, const Value *Counter) {
  SmallSetVector<Value *, 16> Seen;
  Seen.insert(V);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    if (auto *I = dyn_cast<Instruction>(Seen[Next]))
      Seen.insert(I->value_op_begin(), I->value_op_end());
  return Seen.contains(const_cast<Value *>(Counter));
}

double laneCost(Facts &F, const LoopNode &Lanes, const LoopNode &Scope) {
  constexpr double TypicalTrips = 16;
  // A scattered store costs more than a scattered load, which a cache serves.
  constexpr double StoreWeight = 1.5;
  double Cost = 0;
  for (const Access *A : sharedAccesses(F, Scope)) {
    const unsigned Deeper =
        F.Tree.Loops.getLoopDepth(A->At->getParent()) - Scope.L->getLoopDepth();
    Cost += costOf(F, *A, Lanes) * std::pow(TypicalTrips, Deeper) *
            (A->Writes ? StoreWeight : 1);
  }
  return Cost;
}

bool isScattered(Facts &F, const Access &A, const LoopNode &Lanes) {
  return isa_and_nonnull<ConstantInt>(A.Bytes) &&
         costOf(F, A, Lanes) == Scattered;
}

SmallVector<unsigned, 3> orderByStride(Facts &F, const Nest &Loops) {
  const LoopNode &Body = *Loops.back();
  SmallVector<unsigned, 3> Order(Loops.size());
  std::iota(Order.rbegin(), Order.rend(), 0);
  SmallVector<double> Costs;
  SmallVector<double> Lengths;
  for (const LoopNode *Node : Loops) {
    Costs.push_back(laneCost(F, *Node, Body));
    Lengths.push_back(lengthOf(F, *Node, Body));
  }
  // A tie goes to the inner loop.
  auto *Cheapest = std::ranges::min_element(
      Order, [&](unsigned A, unsigned B) { return Costs[A] < Costs[B]; });
  std::rotate(Order.begin(), Cheapest, Cheapest + 1);
  std::sort(Order.begin() + 1, Order.end(), [&](unsigned A, unsigned B) {
    return std::pair(Lengths[A], B) < std::pair(Lengths[B], A);
  });
  return Order;
}

unsigned countReuse(Facts &F, const LoopNode &Along, const LoopNode &Scope) {
  constexpr int64_t Nearby = 2;
  const Symbol Counter = F.Model.symbolOf(Along.Counter);
  DenseMap<const Value *, std::vector<Polynomial>> Reads;
  for (const Access *A : sharedAccesses(F, Scope))
    if (!A->Writes)
      Reads[A->Base].push_back(F.Model.offsetOf(*A).Value);
  unsigned Count = 0;
  for (const std::vector<Polynomial> &Offsets : make_second_range(Reads))
    for (const Polynomial &Offset : Offsets) {
      const Polynomial Step = Offset.coefficient(Counter);
      Count += Step != 0 &&
               any_of(seq_inclusive<int64_t>(1, Nearby), [&](int64_t N) {
                 return is_contained(Offsets, Offset + (Step * N));
               });
    }
  return Count;
}

bool isTransposed(Facts &F, const LoopNode &Lanes, const LoopNode &Other,
                  const LoopNode &Scope) {
  return any_of(sharedAccesses(F, Scope), [&](const Access *A) {
    return costOf(F, *A, Lanes) == Scattered && costOf(F, *A, Other) == 1;
  });
}

bool isSharedAcross(Facts &F, const LoopNode &Lanes, const LoopNode &Other,
                    const LoopNode &Scope) {
  return any_of(sharedAccesses(F, Scope), [&](const Access *A) {
    return !A->Writes && strideOf(F, *A, Other) == Polynomial(0) &&
           strideOf(F, *A, Lanes) != Polynomial(0);
  });
}

bool readsRecords(Facts &F, const LoopNode &Scope) {
  const SmallVector<const Access *> All = sharedAccesses(F, Scope);
  return any_of(All, [&](const Access *A) {
    const Polynomial Offset = F.Model.offsetOf(*A).Value;
    return !A->Writes && sizeOf(*A) < abi::WidestLoad && Offset.degree() > 0 &&
           Offset.divide(2 * sizeOf(*A)) && any_of(All, [&](const Access *B) {
             return !B->Writes && B->Base == A->Base &&
                    F.Model.offsetOf(*B).Value == Offset + sizeOf(*A);
           });
  });
}

unsigned countArrays(Facts &F, const LoopNode &Scope) {
  SmallPtrSet<const Value *, 8> Bases;
  for (const Access *A : sharedAccesses(F, Scope))
    Bases.insert(A->Base);
  return Bases.size();
}

int64_t bytesRead(Facts &F, const LoopNode &Scope) {
  int64_t Bytes = 0;
  for (const Access *A : sharedAccesses(F, Scope))
    Bytes += A->Reads ? sizeOf(*A) : 0;
  return Bytes;
}

unsigned misalignment(Facts &F, const LoopNode &Lanes, const LoopNode &Scope) {
  constexpr int64_t CacheLine = 128;
  for (const Access *A : sharedAccesses(F, Scope))
    if (A->Writes && strideOf(F, *A, Lanes) == Polynomial(sizeOf(*A)))
      return mod(F.Model.offsetOf(*A).Value.constantTerm(), CacheLine) /
             sizeOf(*A) % abi::WarpSize;
  return 0;
}

} // namespace gangway
