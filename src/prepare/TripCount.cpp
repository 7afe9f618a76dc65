#include "prepare/TripCount.h"

#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway {

/// The value of a sum whose unknown terms cancel, as in the count of `k, k +
/// 1`.
static std::optional<int64_t> constantSum(Value *Sum) {
  constexpr size_t MostTerms = 32;
  SmallVector<std::pair<Value *, int>> Work{{Sum, 1}};
  SmallVector<std::pair<Value *, int>> Unknown;
  uint64_t Total = 0;
  for (size_t Next = 0; Next < Work.size() && Next < MostTerms; ++Next) {
    const auto [V, Sign] = Work[Next];
    const auto *Step = dyn_cast<OverflowingBinaryOperator>(V);
    const bool IsExact =
        Step && (Step->hasNoSignedWrap() || V->getType()->isIntegerTy(64));
    Value *X = nullptr;
    Value *Y = nullptr;
    if (const auto *Number = dyn_cast<ConstantInt>(V)) {
      Total += uint64_t(Number->getSExtValue()) * Sign;
    } else if (match(V, m_SExt(m_Value(X)))) {
      Work.emplace_back(X, Sign);
    } else if (IsExact && (match(V, m_Add(m_Value(X), m_Value(Y))) ||
                           match(V, m_Sub(m_Value(X), m_Value(Y))))) {
      Work.emplace_back(X, Sign);
      Work.emplace_back(Y, isa<AddOperator>(V) ? Sign : -Sign);
    } else if (auto *Opposite = find(Unknown, std::pair(V, -Sign));
               Opposite != Unknown.end()) {
      Unknown.erase(Opposite);
    } else {
      Unknown.emplace_back(V, Sign);
    }
  }
  return Unknown.empty() && Work.size() <= MostTerms
             ? std::optional<int64_t>(Total)
             : std::nullopt;
}

Value *emitTripCount(IRBuilderBase &B, const IndexPath &Path, Type *IndexType) {
  const bool Unequal = Path.Order == CmpInst::ICMP_NE;
  const bool IsPointer = IndexType->isPointerTy();
  Type *I64 = B.getInt64Ty();
  Value *Zero = B.getInt64(0);
  Value *One = B.getInt64(1);
  const auto Widen = [&](Value *V) {
    return IsPointer ? B.CreatePtrToInt(V, I64)
                     : B.CreateIntCast(V, I64, Path.Signed);
  };
  Value *From = Path.Falls ? Path.Bound : Path.Start;
  Value *To = Path.Falls ? Path.Start : Path.Bound;
  // Under `!=` the index may wrap, in its own type.
  Value *Span = Unequal && !Path.Signed && !IsPointer
                    ? Widen(B.CreateTrunc(B.CreateSub(To, From), IndexType))
                    : B.CreateSub(Widen(To), Widen(From));
  if (CmpInst::isNonStrictPredicate(Path.Order))
    Span = B.CreateAdd(Span, One);
  const bool IsUnit = Path.Stride == One;
  if (const std::optional<int64_t> Fixed = constantSum(Span))
    Span = B.getInt64(*Fixed);

  // The span of a 64-bit comparison has no room for a sign.
  const bool IsWide = !Unequal && From->getType() == I64;
  const auto IfAny = [&](Value *Count) {
    return B.CreateSelect(B.CreateICmp(Path.Order, Path.Start, Path.Bound),
                          Count, Zero);
  };
  if (IsWide && !IsUnit)
    return IfAny(
        B.CreateAdd(B.CreateUDiv(B.CreateSub(Span, One),
                                 B.CreateSelect(B.CreateIsNull(Path.Stride),
                                                One, Path.Stride)),
                    One));
  Value *Stride = emitMax(B, Path.Stride, One);
  Value *Count =
      B.CreateSDiv(B.CreateAdd(Span, B.CreateSub(Stride, One)), Stride);
  const auto IsSmall = [&](Value *End) {
    return ComputeMaxSignificantBits(End, B.GetInsertBlock()->getDataLayout()) <
           64;
  };
  const bool HasRightSign =
      !IsWide || match(From, m_Zero()) ||
      (Path.Signed && (isa<Constant>(Span) || (IsSmall(From) && IsSmall(To)) ||
                       match(From, m_One())));
  return HasRightSign ? Count : IfAny(Count);
}

} // namespace gangway
