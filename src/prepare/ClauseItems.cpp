#include "prepare/ClauseItems.h"

using namespace llvm;

namespace gangway {

bool isComplexProduct(const Clause &C, const Item &It) {
  return C.Kind == ClauseKind::Reduction && C.Op == ReductionOp::Multiply &&
         It.Number == NumberKind::Complex;
}

std::optional<ReductionItem> describeReduction(const Marker &M, const Clause &C,
                                               const Item &It,
                                               Diagnostics &Diags) {
  const auto *Size = dyn_cast<ConstantInt>(M.operand(It.ElementBytes));
  const bool IsComplex = It.Number == NumberKind::Complex;
  const bool IsReal = IsComplex || It.Number == NumberKind::Real;
  const uint64_t Bytes = Size ? Size->getZExtValue() / (IsComplex ? 2 : 1) : 0;
  if (It.Number == NumberKind::None || !isPowerOf2_64(Bytes) ||
      Bytes > (IsReal ? sizeof(long double) : sizeof(int64_t)) ||
      (IsReal && Bytes < sizeof(float))) {
    Diags.error(It.Where, "cannot reduce '" + It.Text +
                              "': use an integer, 'float' or 'double'");
    return std::nullopt;
  }
  LLVMContext &Context = M.Call->getContext();
  ReductionItem Found;
  Found.Name = It.Text;
  Found.Where = It.Where;
  const bool Orders = C.Op == ReductionOp::Max || C.Op == ReductionOp::Min;
  Found.How = {C.Op, Orders && It.Number == NumberKind::Unsigned};
  if (!IsReal)
    Found.Type = Type::getIntNTy(Context, 8 * Bytes);
  else if (Bytes == sizeof(long double))
    Found.Type = Type::getX86_FP80Ty(Context);
  else
    Found.Type = Bytes == sizeof(float) ? Type::getFloatTy(Context)
                                        : Type::getDoubleTy(Context);
  if (isComplexProduct(C, It))
    Found.Type = StructType::get(Found.Type, Found.Type);
  Found.IsArray = !It.Dimensions.empty() || isComplexProduct(C, It);
  return Found;
}

} // namespace gangway
