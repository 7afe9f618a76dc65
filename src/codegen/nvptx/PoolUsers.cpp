#include "abi/LocalPool.h"
#include "codegen/nvptx/DeviceImage.h"
#include "codegen/nvptx/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gangway::nvptx {

void definePoolSymbol(Module &M) {
  GlobalVariable *Pool = M.getNamedGlobal(abi::PoolSymbol);
  if (!Pool)
    return;
  Pool->setInitializer(Constant::getNullValue(Pool->getValueType()));
  Pool->setLinkage(GlobalValue::WeakAnyLinkage);
  Pool->setExternallyInitialized(true);
}

std::vector<std::string> findPoolUsers(Module &M,
                                       ArrayRef<std::string> Imports) {
  SetVector<const Value *> Users;
  if (GlobalVariable *Pool = M.getNamedGlobal(abi::PoolSymbol)) {
    Pool->removeDeadConstantUsers();
    if (Pool->use_empty())
      Pool->eraseFromParent();
    else
      Users.insert(Pool);
  }
  for (const std::string &Name : Imports)
    Users.insert(M.getFunction(Name));
  std::vector<std::string> Kernels;
  for (size_t Next = 0; Next < Users.size(); ++Next) {
    const auto *F = dyn_cast<Function>(Users[Next]);
    if (F && F->hasFnAttribute(KernelAttribute))
      Kernels.push_back(F->getName().str());
    for (const User *U : Users[Next]->users()) {
      const auto *I = dyn_cast<Instruction>(U);
      Users.insert(I ? I->getFunction() : U);
    }
  }
  return Kernels;
}

} // namespace gangway::nvptx
