/// The symbols that an object defines for each `routine`.
///
/// Users' objects hold these names, so they never change. The level is part of
/// each, so that files which disagree on it do not link.
#ifndef GANGWAY_CODEGEN_KERNEL_ROUTINENAMES_H
#define GANGWAY_CODEGEN_KERNEL_ROUTINENAMES_H

#include "region/Markers.h"

#include "llvm/IR/Function.h"

namespace gangway {

/// In PTX. With `EmulatedSuffix`, on the emulated device.
inline std::string gpuNameOf(const llvm::Function &Routine) {
  return (Routine.getName() + "_acc_routine_" +
          Routine.getFnAttribute(marker::RoutineAttribute).getValueAsString())
      .str();
}
constexpr llvm::StringLiteral EmulatedSuffix = "_emulated";

/// Only a gang routine has one. On a CPU the others are the host's function.
inline std::string cpuNameOf(const llvm::Function &Routine) {
  return gpuNameOf(Routine) + "_cpu";
}

} // namespace gangway

#endif
