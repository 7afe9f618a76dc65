#include "codegen/host/LaunchTests.h"

#include "codegen/kernel/RoutineNames.h"

using namespace llvm;

namespace gangway {
namespace {

struct Addresses {
  unsigned Input;
  Value *Begin;
  Value *End;
  bool Written;
};

/// The inferred range, else the object, else the mapping, else everything.
Addresses locate(IRBuilderBase &B, unsigned Number, const Input &In,
                 const Extent &Used, const BoundInput &Bound) {
  Value *Base = B.CreatePtrToInt(In.Host, B.getInt64Ty());
  Addresses Found{Number, Bound.Begin ? Bound.Begin : B.getInt64(0),
                  Bound.End ? Bound.End : B.getInt64(UINT64_MAX), Used.Written};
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

} // namespace

Value *emitAssumptionTest(IRBuilderBase &B, Facts &F,
                          const Assumptions &Assumed) {
  Value *Holds = B.getTrue();
  for (const Polynomial &Test : Assumed.NonNegative)
    Holds = B.CreateAnd(Holds, B.CreateIsNotNeg(F.Model.emitOnHost(B, Test)));
  for (const auto &[Routine, Forbidden] : Assumed.Routines) {
    GlobalVariable *Exported = Routine->getParent()->getOrInsertGlobal(
        summaryNameOf(*Routine), B.getInt64Ty());
    Exported->setLinkage(GlobalValue::ExternalLinkage);
    Value *Summary = B.CreateLoad(B.getInt64Ty(), Exported);
    Holds = B.CreateAnd(Holds, B.CreateIsNull(B.CreateAnd(Summary, Forbidden)));
  }
  return Holds;
}

Value *emitOverlapTest(IRBuilderBase &B, const Region &R,
                       ArrayRef<Extent> Extents, ArrayRef<BoundInput> Bound,
                       ArrayRef<HoistedRead> Reads) {
  SmallVector<Addresses> All;
  for (const auto [Number, Used] : enumerate(Extents))
    if (const Input &In = R.Inputs[Number];
        Used.isUsed() && In.Map <= Mapping::Target)
      All.push_back(locate(B, Number, In, Used, Bound[Number]));
  for (const HoistedRead &Read : Reads) {
    Value *Begin = B.CreatePtrToInt(Read.Address, B.getInt64Ty());
    All.push_back(
        {Read.Input, Begin, B.CreateAdd(Begin, B.getInt64(Read.Bytes)), false});
  }
  Value *Holds = B.getTrue();
  for (const auto [Index, X] : enumerate(All))
    for (const Addresses &Y : ArrayRef(All).take_front(Index))
      if ((X.Written || Y.Written) && X.Input != Y.Input &&
          !(R.Inputs[X.Input].Unaliased && R.Inputs[Y.Input].Unaliased))
        Holds = B.CreateAnd(Holds, B.CreateOr(B.CreateICmpULE(X.End, Y.Begin),
                                              B.CreateICmpULE(Y.End, X.Begin)));
  return Holds;
}

Value *emitWithinMapping(IRBuilderBase &B, const Input &In, const Extent &Used,
                         const BoundInput &Bound) {
  if (!Used.isUsed())
    return B.getTrue();
  if (!Used.Hull.Valid)
    return B.getFalse();
  const Addresses Touched = locate(B, 0, In, Used, Bound);
  return B.CreateAnd({Used.Hull.Valid,
                      B.CreateICmpULE(Bound.Begin, Touched.Begin),
                      B.CreateICmpULE(Touched.End, Bound.End)});
}

void emitVersionTests(IRBuilderBase &B, const Region &R,
                      ArrayRef<BoundInput> Bound, Schedule &Shape) {
  const auto Address = [&](Value *P) {
    return B.CreatePtrToInt(P, B.getInt64Ty());
  };
  for (Schedule &Version : Shape.Versions) {
    const auto Require = [&](const BoundInput &Array, auto Test) {
      Version.When =
          Array.End ? B.CreateAnd(Version.When, Test(Array)) : B.getFalse();
    };
    for (const unsigned Number : Version.TallyInputs)
      Require(Bound[Number], [&](const BoundInput &Array) {
        return B.CreateICmpULE(
            B.CreateSub(Array.End, Array.Begin),
            B.getInt64(tallyBytes(Version.TallyInputs.size())));
      });
    // No wide load then reaches past either end of the mapping.
    for (const unsigned Number : Version.AlignedInputs)
      Require(Bound[Number], [&](const BoundInput &Array) {
        Value *Host = Address(R.Inputs[Number].Host);
        return B.CreateIsNull(B.CreateAnd(
            B.CreateOr({Address(Array.Passed), B.CreateSub(Array.Begin, Host),
                        B.CreateSub(Array.End, Host)}),
            WidestLoad - 1));
      });
  }
}

} // namespace gangway
