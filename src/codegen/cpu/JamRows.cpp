#include "codegen/cpu/JamRows.h"

#include "analysis/Divergence.h"
#include "region/IRUtils.h"

using namespace llvm;

namespace gangway {

WorkingCopy jamRows(Function &Body, unsigned Counter, unsigned Rows) {
  ValueToValueMapTy Unused;
  WorkingCopy Jammed(CloneFunction(&Body, Unused));
  Value *First = Jammed->getArg(Counter);
  const BlockTree Tree(*Jammed);
  const Divergence Across(Tree, {{First, 1}});
  SmallVector<Instruction *> Own = instructionsOf<Instruction>(*Jammed);
  erase_if(Own, [&](const Instruction *I) { return Across.isUniform(I); });
  // Alias scopes hold within one iteration only.
  for (Instruction &I : instructions(*Jammed))
    for (const unsigned Kind :
         {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias})
      I.setMetadata(Kind, nullptr);

  for (const unsigned Row : reverse(seq(1U, Rows))) {
    IRBuilder<> B(&*Jammed->getEntryBlock().begin());
    DenseMap<Value *, Value *> Copies;
    Copies[First] = B.CreateNSWAdd(First, B.getInt64(Row));
    for (Instruction *I : Own) {
      Instruction *Copy = I->clone();
      Copy->insertAfter(I->getIterator());
      Copies[I] = Copy;
    }
    for (Instruction *I : Own)
      for (Use &U : cast<Instruction>(Copies[I])->operands())
        U.set(Copies.lookup_or(U, U.get()));
  }
  return Jammed;
}

} // namespace gangway
