#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"

#include "region/Markers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace gangway::nvptx {
namespace {

constexpr unsigned Bits = 80;
constexpr unsigned PaddedBits = 128;
constexpr unsigned MantissaBits = 64;

/// The functions are those of `support/LongDouble.cpp`.
void lowerConversion(CastInst &Cast) {
  IRBuilder<> B(&Cast);
  Type *Packed = B.getIntNTy(Bits);
  Value *From = Cast.getOperand(0);
  if (isa<FPExtInst>(Cast) && Cast.getSrcTy()->isDoubleTy() &&
      Cast.getDestTy()->isX86_FP80Ty()) {
    const auto Part = [&](StringRef Name) {
      return B.CreateZExt(emitCall(B, Name, B.getInt64Ty(), From), Packed);
    };
    Value *High = B.CreateShl(Part("__gw_x87_exponent"), MantissaBits);
    Value *Whole = B.CreateOr(High, Part("__gw_x87_mantissa"));
    replaceAndErase(&Cast, B.CreateBitCast(Whole, Cast.getDestTy()));
  } else if (isa<FPTruncInst>(Cast) && Cast.getSrcTy()->isX86_FP80Ty() &&
             Cast.getDestTy()->isDoubleTy()) {
    Value *Whole = B.CreateBitCast(From, Packed);
    Value *High = B.CreateLShr(Whole, MantissaBits);
    replaceAndErase(&Cast, emitCall(B, "__gw_x87_value", B.getDoubleTy(),
                                    {B.CreateTrunc(High, B.getInt64Ty()),
                                     B.CreateTrunc(Whole, B.getInt64Ty())}));
  }
}

/// `i128` has the size and alignment of `x86_fp80`, so no layout changes. The
/// back end would write invalid PTX for an `i80` in memory or in a parameter.
class AsInteger final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *T) override {
    if (T->isX86_FP80Ty())
      return Type::getIntNTy(T->getContext(), PaddedBits);
    const SmallVector<Type *> Parts = map_to_vector(
        T->subtypes(), [this](Type *Part) { return remapType(Part); });
    if (equal(Parts, T->subtypes()))
      return T;
    if (const auto *Array = dyn_cast<ArrayType>(T))
      return ArrayType::get(Parts[0], Array->getNumElements());
    if (const auto *Signature = dyn_cast<FunctionType>(T))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                               Signature->isVarArg());
    const auto *Struct = dyn_cast<StructType>(T);
    return Struct ? StructType::get(T->getContext(), Parts, Struct->isPacked())
                  : T;
  }

  Value *materialize(Value *V) override {
    const auto *Number = dyn_cast<ConstantFP>(V);
    if (!Number || !Number->getType()->isX86_FP80Ty())
      return nullptr;
    return ConstantInt::get(
        V->getContext(), Number->getValue().bitcastToAPInt().zext(PaddedBits));
  }

  bool changes(Type *T) { return remapType(T) != T; }
  bool changes(const Instruction &I) {
    return changes(I.getType()) ||
           any_of(I.operand_values(),
                  [&](const Value *V) { return changes(V->getType()); });
  }
};

/// Whether `I` would do the same to the number's bits.
bool onlyMoves(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    return Callee && (!Callee->isDeclaration() ||
                      Callee->hasFnAttribute(marker::RoutineAttribute));
  }
  return isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst,
             ReturnInst, ExtractValueInst, InsertValueInst>(I);
}

/// A cast from or to the number now also drops or adds its padding.
void resize(BitCastInst &Cast) {
  IRBuilder<> B(&Cast);
  Type *Packed = B.getIntNTy(Bits);
  Value *From = Cast.getOperand(0);
  replaceAndErase(
      &Cast,
      Cast.getDestTy()->isIntegerTy(PaddedBits)
          ? B.CreateZExt(B.CreateBitCast(From, Packed), Cast.getDestTy())
          : B.CreateBitCast(B.CreateTrunc(From, Packed), Cast.getDestTy()));
}

template <class Holder>
void dropFloatAttributes(Holder &H, unsigned Arguments) {
  H.removeRetAttr(Attribute::NoFPClass);
  for (unsigned N = 0; N < Arguments; ++N)
    H.removeParamAttr(N, Attribute::NoFPClass);
}

void changeSignature(Function &Old, FunctionType *Signature) {
  Function *New =
      Function::Create(Signature, Old.getLinkage(), "", Old.getParent());
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  dropFloatAttributes(*New, New->arg_size());
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.mutateType(To.getType());
    From.replaceAllUsesWith(&To);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

} // namespace

void lowerLongDouble(Module &M) {
  AsInteger Types;
  SmallVector<Instruction *> Moves;
  for (Function &F : M) {
    for (CastInst *Cast : instructionsOf<CastInst>(F))
      lowerConversion(*Cast);
    for (Instruction &I : instructions(F))
      if (Types.changes(I))
        Moves.push_back(&I);
  }
  if (!all_of(make_pointee_range(Moves), onlyMoves))
    return;

  ValueToValueMapTy Map;
  ValueMapper Mapper(Map, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges,
                     &Types, &Types);
  for (Instruction *I : Moves) {
    if (isa<FPMathOperator>(I))
      I->copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallInst>(I))
      dropFloatAttributes(*Call, Call->arg_size());
    Mapper.remapInstruction(*I);
  }
  for (GlobalVariable &Data : M.globals())
    if (Data.hasInitializer() && Types.changes(Data.getValueType()))
      Data.replaceInitializer(Mapper.mapConstant(*Data.getInitializer()));
  for (Function &F : make_early_inc_range(M))
    if (!F.isIntrinsic() && Types.changes(F.getFunctionType()))
      changeSignature(F,
                      cast<FunctionType>(Types.remapType(F.getFunctionType())));
  for (Instruction *I : Moves)
    if (auto *Cast = dyn_cast<BitCastInst>(I))
      resize(*Cast);
}

} // namespace gangway::nvptx
