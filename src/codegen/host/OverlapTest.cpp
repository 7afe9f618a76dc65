#include "codegen/host/OverlapTest.h"

#include "abi/LaunchTests.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {
namespace {

/// See `abi::ArrayUse` and `abi::ArrayPlace`.
struct Array {
  unsigned Input;
  uint32_t Flags;
  Value *Begin;
  Value *End;
  Value *Base;
  Value *Passed;
};

Value *addressOf(IRBuilderBase &B, Value *Pointer) {
  return B.CreatePtrToInt(Pointer, B.getInt64Ty());
}

uint32_t flagsOf(const Input &In, bool Written) {
  return (Written ? uint32_t(abi::ArrayIsWritten) : 0) |
         (In.Unaliased ? uint32_t(abi::ArrayIsUnaliased) : 0);
}

/// The inferred range, else the object, else the mapping, else everything.
Array locate(IRBuilderBase &B, unsigned Number, const Input &In,
             const Extent &Used, const BoundInput &Bound) {
  Value *Base = addressOf(B, In.Host);
  Array Found{Number,
              flagsOf(In, Used.Written),
              Bound.Begin ? Bound.Begin : B.getInt64(0),
              Bound.End ? Bound.End : B.getInt64(UINT64_MAX),
              Base,
              Bound.Passed ? addressOf(B, Bound.Passed) : Base};
  if (In.Map == Mapping::Object && !In.Offset) {
    Found.Begin = Base;
    Found.End = B.CreateAdd(Base, In.Bytes);
  }
  if (const HostRange &Range = Used.Hull; Range.Valid) {
    Value *Any = B.CreateICmpSLT(Range.Begin, Range.End);
    const auto Prefer = [&](Value *Offset, Value *Otherwise) {
      return B.CreateSelect(
          Range.Valid,
          B.CreateSelect(Any, B.CreateAdd(Base, Offset), B.getInt64(0)),
          Otherwise);
    };
    Found.Begin = Prefer(Range.Begin, Found.Begin);
    Found.End = Prefer(Range.End, Found.End);
  }
  return Found;
}

/// Reads of one struct or array count as one range.
void addReads(IRBuilderBase &B, const OverlapQuery &Query,
              SmallVectorImpl<Array> &All) {
  DenseMap<std::pair<unsigned, Value *>, size_t> Positions;
  for (const HoistedRead &Read : Query.Reads) {
    Value *Begin = addressOf(B, Read.Address);
    Value *End = B.CreateAdd(Begin, B.getInt64(Read.Bytes));
    const auto [Place, IsNew] = Positions.try_emplace(
        {Read.Input, getUnderlyingObject(Read.Address, 0)}, All.size());
    if (IsNew) {
      All.push_back({Read.Input, flagsOf(Query.R.Inputs[Read.Input], false),
                     Begin, End, Begin, Begin});
      continue;
    }
    Array &Earlier = All[Place->second];
    Earlier.Begin = emitMin(B, Earlier.Begin, Begin);
    Earlier.End = emitMax(B, Earlier.End, End);
  }
}

bool mayConflict(const Array &X, const Array &Y) {
  return X.Input != Y.Input &&
         ((X.Flags | Y.Flags) & abi::ArrayIsWritten) != 0 &&
         (X.Flags & Y.Flags & abi::ArrayIsUnaliased) == 0;
}

Value *emitAreDisjoint(IRBuilderBase &B, const OverlapQuery &Query,
                       ArrayRef<Array> All, ArrayRef<uint64_t> MayCoincide) {
  if (none_of(All, [&](const Array &X) {
        return any_of(All, [&](const Array &Y) { return mayConflict(X, Y); });
      }))
    return B.getTrue();
  Descriptors &Constants = Query.Constants;
  const HostRecord Places(B, All.size() * sizeof(abi::ArrayPlace));
  SmallVector<Constant *> Uses;
  for (const auto [Position, One] : enumerate(All)) {
    Uses.push_back(ConstantStruct::getAnon(
        {Constants.string(Query.R.Inputs[One.Input].Name),
         B.getInt32(One.Input), B.getInt32(One.Flags)}));
    for (const auto &[Field, Value] :
         {std::pair(offsetof(abi::ArrayPlace, Begin), One.Begin),
          std::pair(offsetof(abi::ArrayPlace, End), One.End),
          std::pair(offsetof(abi::ArrayPlace, Base), One.Base),
          std::pair(offsetof(abi::ArrayPlace, Passed), One.Passed)})
      Places.set(B, (Position * sizeof(abi::ArrayPlace)) + Field,
                 B.CreateFreeze(Value));
  }
  Constant *Test = Constants.define(ConstantStruct::getAnon(
      {Constants.define(ConstantStruct::getAnon(Uses)), B.getInt64(All.size()),
       Constants.define(ConstantDataArray::get(B.getContext(), MayCoincide)),
       B.getInt64(MayCoincide.size())}));
  return B.CreateIsNotNull(emitCall(B, "__gw_are_disjoint", B.getInt32Ty(),
                                    {Query.Handle, Test, Places.at(B, 0)}));
}

bool isCompared(const Input &In, const Extent &Used) {
  return Used.isUsed() && In.Map <= Mapping::Target;
}

} // namespace

Value *emitOverlapTest(IRBuilderBase &B, const OverlapQuery &Query,
                       ArrayRef<BoundInput> Bound, const InputPairs *Apart) {
  SmallVector<Array> All;
  for (const auto [Number, Used] : enumerate(Query.Extents))
    if (const Input &In = Query.R.Inputs[Number]; isCompared(In, Used))
      All.push_back(locate(B, Number, In, Used, Bound[Number]));
  SmallVector<uint64_t> MayCoincide;
  for (size_t First = 0; Apart && First < All.size(); ++First)
    for (size_t Second = First + 1; Second < All.size(); ++Second)
      if (mayConflict(All[First], All[Second]) &&
          !Apart->contains({All[First].Input, All[Second].Input}))
        MayCoincide.push_back(abi::pairKey(First, Second));
  addReads(B, Query, All);
  return emitAreDisjoint(B, Query, All, MayCoincide);
}

Value *emitRangesStand(IRBuilderBase &B, const OverlapQuery &Query) {
  if (Query.R.IsJoint)
    return B.getTrue();
  const BoundInput Nowhere{nullptr, B.getInt64(0), B.getInt64(0)};
  SmallVector<Array> All;
  addReads(B, Query, All);
  bool CopiesRanges = false;
  for (const auto [Number, Used] : enumerate(Query.Extents)) {
    const Input &In = Query.R.Inputs[Number];
    CopiesRanges |= In.Map == Mapping::Target && !In.Covered && Used.Exact;
    if (!Query.Reads.empty() && isCompared(In, Used) && Used.Written)
      // The flag keeps these from being compared with each other.
      All.emplace_back(locate(B, Number, In, Used, Nowhere)).Flags |=
          abi::ArrayIsUnaliased;
  }
  for (Array &Read : All)
    if ((Read.Flags & abi::ArrayIsWritten) == 0)
      Read.Flags = 0;
  return CopiesRanges ? emitAreDisjoint(B, Query, All, {}) : B.getTrue();
}

void includeHoistedReads(IRBuilderBase &B, const Region &R,
                         ArrayRef<HoistedRead> Reads,
                         MutableArrayRef<Extent> Extents) {
  for (const HoistedRead &Read : Reads) {
    Extent &Used = Extents[Read.Input];
    if (!Used.Exact)
      continue;
    Used.Read = true;
    Used.Overwritten = false;
    Value *Bytes = B.getInt64(Read.Bytes);
    Value *IsThere = B.CreateIsNotNull(emitIfReadable(B, Read.Address, Bytes));
    Value *Begin = B.CreateSub(addressOf(B, Read.Address),
                               addressOf(B, R.Inputs[Read.Input].Host));
    HostRange &Hull = Used.Hull;
    Hull.Begin =
        B.CreateSelect(IsThere, emitMin(B, Hull.Begin, Begin), Hull.Begin);
    Hull.End = B.CreateSelect(
        IsThere, emitMax(B, Hull.End, B.CreateAdd(Begin, Bytes)), Hull.End);
  }
}

Value *emitWithinMapping(IRBuilderBase &B, const Input &In, const Extent &Used,
                         const BoundInput &Bound) {
  if (!Used.isUsed())
    return B.getTrue();
  if (!Used.Hull.Valid)
    return B.getFalse();
  const Array Touched = locate(B, 0, In, Used, Bound);
  return B.CreateAnd({Used.Hull.Valid,
                      B.CreateICmpULE(Bound.Begin, Touched.Begin),
                      B.CreateICmpULE(Touched.End, Bound.End)});
}

} // namespace gangway
