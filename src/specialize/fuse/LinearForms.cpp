#include "specialize/fuse/LinearForms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gangway::fuse {
namespace {

using Form = std::optional<LinearForm>;

/// `A + B * Times`, modulo 2^64.
Form add(const Form &A, const Form &B, int64_t Times = 1) {
  if (!A || !B)
    return std::nullopt;
  const auto Each = [&](int64_t X, int64_t Y) {
    return int64_t(uint64_t(X) + (uint64_t(Y) * uint64_t(Times)));
  };
  return LinearForm{Each(A->Constant, B->Constant),
                    A->Factors.map(B->Factors, Each)};
}

/// The form of a value is right modulo its type's range.
class Evaluator {
public:
  Evaluator(const Function &F, const Point &Counts) : F(F), Counts(Counts) {}

  Form of(const Value *V) {
    if (const auto Found = Known.find(V); Found != Known.end())
      return Found->second;
    const Form Result = V->getType()->isPointerTy() ? ofPointer(V)
                        : V->getType()->isIntegerTy() &&
                                V->getType()->getIntegerBitWidth() <= 64
                            ? ofInteger(const_cast<Value *>(V))
                            : std::nullopt;
    return Known[V] = Result;
  }

private:
  Form ofPointer(const Value *V) {
    if (isa<Argument>(V))
      return LinearForm();
    const auto *Step = dyn_cast<GEPOperator>(V);
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(64, 0);
    if (!Step || !Step->collectOffset(F.getDataLayout(), 64, Indices, Fixed))
      return std::nullopt;
    Form Sum = add(of(Step->getPointerOperand()),
                   LinearForm{Fixed.getSExtValue(), {}});
    for (const auto &[Index, Scale] : Indices)
      Sum = add(Sum, exactly(Index, true), Scale.getSExtValue());
    return Sum;
  }

  Form ofInteger(Value *V) {
    if (const auto *Number = dyn_cast<ConstantInt>(V))
      return LinearForm{Number->getSExtValue(), {}};
    if (const auto *Counter = dyn_cast<Argument>(V);
        Counter && Counter->getArgNo() < Rank) {
      LinearForm Own;
      Own.Factors[Counter->getArgNo()] = Counts[Counter->getArgNo()] > 1;
      return Own;
    }
    Value *X = nullptr;
    Value *Y = nullptr;
    const APInt *C = nullptr;
    if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
      return add(of(X), of(Y));
    if (match(V, m_Sub(m_Value(X), m_Value(Y))))
      return add(of(X), of(Y), -1);
    if (match(V, m_Not(m_Value(X))))
      return add(LinearForm{-1, {}}, of(X), -1);
    if (match(V, m_Mul(m_Value(X), m_APInt(C))))
      return add(LinearForm(), of(X), C->getSExtValue());
    if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(63))
      return add(LinearForm(), of(X), int64_t{1} << C->getZExtValue());
    if (match(V, m_CombineOr(m_Trunc(m_Value(X)), m_Freeze(m_Value(X)))))
      return of(X);
    if (match(V, m_ZExtOrSExt(m_Value(X))))
      return exactly(X, isa<SExtInst>(V));
    if (match(V, m_And(m_Value(X), m_APInt(C))) && C->isMask())
      return within(of(X), C->getActiveBits(), false);
    if (match(V, m_Shr(m_Value(X), m_APInt(C))) && C->ult(63))
      return divide(exactly(X, isa<AShrOperator>(V)),
                    int64_t{1} << C->getZExtValue());
    // InstCombine writes a constant less a small number in this way.
    if (match(V, m_Xor(m_Value(X), m_APInt(C))) && C->isMask())
      if (const Form Whole = exactly(X, false);
          Whole && rangeOf(*Whole).second <= C->getZExtValue())
        return add(LinearForm{int64_t(C->getZExtValue()), {}}, Whole, -1);
    return std::nullopt;
  }

  [[nodiscard]] std::pair<__int128, __int128>
  rangeOf(const LinearForm &One) const {
    std::pair<__int128, __int128> Range(One.Constant, One.Constant);
    for (const auto [Factor, Count] : zip(One.Factors, Counts))
      (Factor < 0 ? Range.first : Range.second) +=
          __int128{Factor} * (Count - 1);
    return Range;
  }

  /// The number that the low bits stand for, if it never wraps around.
  [[nodiscard]] Form within(Form One, unsigned Bits, bool IsSigned) const {
    if (!One)
      return One;
    for (int64_t &Factor : One->Factors)
      Factor = SignExtend64(Factor, Bits);
    One->Constant = IsSigned ? SignExtend64(One->Constant, Bits)
                             : int64_t(One->Constant & maxUIntN(Bits));
    const auto [Least, Most] = rangeOf(*One);
    const __int128 End = __int128{1} << (Bits - (IsSigned ? 1 : 0));
    return Least >= (IsSigned ? -End : 0) && Most < End ? One : std::nullopt;
  }

  Form exactly(const Value *V, bool IsSigned) {
    return within(of(V), V->getType()->getScalarSizeInBits(), IsSigned);
  }

  static Form divide(Form One, int64_t By) {
    if (!One || any_of(One->Factors, [&](int64_t X) { return X % By != 0; }))
      return std::nullopt;
    return LinearForm{divideFloorSigned(One->Constant, By),
                      One->Factors.map(Point::all(By), std::divides())};
  }

  const Function &F;
  const Point &Counts;
  DenseMap<const Value *, Form> Known;
};

} // namespace

std::optional<LinearForm> offsetOf(const Value *Pointer, const Function &F,
                                   const Point &Counts) {
  // Sums of a few such products cannot overflow.
  constexpr int64_t Farthest = int64_t{1} << 48;
  const Form Found = Evaluator(F, Counts).of(Pointer);
  if (!Found || Found->Constant < -Farthest || Found->Constant > Farthest)
    return std::nullopt;
  for (const auto [Factor, Count] : zip(Found->Factors, Counts))
    if (Factor < -Farthest / Count || Factor > Farthest / Count)
      return std::nullopt;
  return Found;
}

} // namespace gangway::fuse
