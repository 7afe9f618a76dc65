#include "codegen/nvptx/Steps.h"
#include "region/IRUtils.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace gangway::nvptx {

void lowerStreamingLoads(Module &M) {
  for (Function &F : M)
    for (LoadInst *Load : instructionsOf<LoadInst>(F)) {
      // The `asm` has no order among stores, so the array must be read-only.
      const auto *Array =
          dyn_cast<Argument>(getUnderlyingObject(Load->getOperand(0), 0));
      const unsigned Bits = Load->getType()->getPrimitiveSizeInBits();
      if (!Load->hasMetadata(LLVMContext::MD_nontemporal) ||
          !Load->isSimple() || F.getCallingConv() != CallingConv::PTX_Kernel ||
          !Array || !Array->onlyReadsMemory() || !Array->hasNoAliasAttr() ||
          (Bits != 32 && Bits != 64) || Load->getAlign() < Bits / 8)
        continue;
      IRBuilder<> B(Load);
      Value *Address = B.CreateAddrSpaceCast(
          Load->getOperand(0), B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
      CallInst *Streamed = B.CreateCall(
          InlineAsm::get(
              FunctionType::get(B.getIntNTy(Bits), Address->getType(), false),
              Bits == 32 ? "ld.global.cs.nc.b32 $0, [$1];"
                         : "ld.global.cs.nc.b64 $0, [$1];",
              Bits == 32 ? "=r,l" : "=l,l", /*hasSideEffects=*/false),
          Address);
      Streamed->setOnlyReadsMemory();
      replaceAndErase(Load, B.CreateBitCast(Streamed, Load->getType()));
    }
}

} // namespace gangway::nvptx
