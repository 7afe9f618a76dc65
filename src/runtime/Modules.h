/// The compiled source files that the process holds.
#ifndef GANGWAY_RUNTIME_MODULES_H
#define GANGWAY_RUNTIME_MODULES_H

#include "abi/Abi.h"

#include <span>
#include <vector>

namespace gangway::runtime {

/// A module from another release, or with a damaged image, is an error.
void addModule(const abi::Module &M);
void removeModule(const abi::Module &M);

std::vector<const abi::Module *> allModules();

/// Changes whenever `allModules` does, and is cheap.
uint64_t modulesVersion();

/// The `TargetFlag`s of all modules so far.
uint32_t allTargets();

inline std::span<const abi::Global> globalsOf(const abi::Module &M) {
  return {M.Globals, M.NumGlobals};
}

} // namespace gangway::runtime

#endif
