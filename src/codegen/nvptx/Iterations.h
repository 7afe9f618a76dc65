/// Iteration functions, from which `gangway-specialize` makes fused kernels.
///
/// One stands beside each kernel that is a plain parallel nest. It takes the
/// kernel's parameters and then `IterationDepth` counters, runs that iteration,
/// and gives the nest's trip counts. It rounds exactly as the kernel does.
#ifndef GANGWAY_CODEGEN_NVPTX_ITERATIONS_H
#define GANGWAY_CODEGEN_NVPTX_ITERATIONS_H

#include "llvm/IR/Function.h"

namespace gangway {

/// A shallower nest has counts of 1 for the rest.
constexpr unsigned IterationDepth = 4;

/// An attribute of the function, which names its kernel.
constexpr llvm::StringLiteral IterationAttribute = "gangway-iteration";
/// Another, with the `abi::FusionKind`s that its file allows.
constexpr llvm::StringLiteral FusionKindsAttribute = "gangway-fusion-kinds";
/// On each of its parameters that is a fact of a launch, with that fact's place
/// among the kernel's `abi::ParameterFact`s.
constexpr llvm::StringLiteral FactAttribute = "gangway-fact";

inline bool isIteration(const llvm::Function &F) {
  return F.hasFnAttribute(IterationAttribute);
}

/// In the bitcode for specialising. See `abi::KernelFacts::Iteration`.
inline std::string iterationName(uint64_t Number) {
  return "gangway.iteration." + std::to_string(Number);
}

/// Chooses the fused multiply-adds before any schedule has changed the code,
/// and takes away the licence to round in another way.
void fixRoundingEarly(llvm::Function &F);

} // namespace gangway

#endif
