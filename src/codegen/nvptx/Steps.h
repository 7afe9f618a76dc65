/// The steps from host IR to an image. `DeviceImage.cpp` runs them in order.
#ifndef GANGWAY_CODEGEN_NVPTX_STEPS_H
#define GANGWAY_CODEGEN_NVPTX_STEPS_H

#include "region/Diagnostics.h"
#include "region/Options.h"
#include "target/Gpu.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Instruction;
class Module;
class TargetMachine;
} // namespace llvm

namespace gangway::nvptx {

/// The oldest compute capability that Gangway writes PTX for.
constexpr unsigned OldestArchitecture = Gpus[0].Capability;

std::unique_ptr<llvm::TargetMachine> createTargetMachine(unsigned Architecture);

/// Applies `stopAtFailures`, and drops the functions that it replaces.
void lowerFailures(llvm::Module &M);

/// Makes the module one for NVPTX, with the same layout of data. Leaves nothing
/// that only the host's ABI, linker or CPU understands.
void retarget(llvm::Module &M, const llvm::TargetMachine &Target);

/// The part of `retarget` that a library's function needs.
void stripHostAttributes(llvm::Function &F);

/// Makes what `narrowLongDouble` has left of that type an integer.
/// If anything else computes with it, leaves the type for `verify` to refuse.
void lowerLongDouble(llvm::Module &M);

/// Brings in, as internal, what the module needs of a lazily loaded library.
void linkLibrary(llvm::Module &M, std::unique_ptr<llvm::Module> Library);

/// Defines the functions of `support/` that the module declares.
void linkSupportLibrary(llvm::Module &M);

/// Defines `abi::PoolSymbol`, if the support library has brought a use of it.
void definePoolSymbol(llvm::Module &M);

/// Whether it is a routine that another image must define.
bool isImport(const llvm::Function &F);

llvm::SmallVector<llvm::Function *>
findKernelsThatReach(llvm::Module &M,
                     llvm::ArrayRef<const llvm::GlobalValue *> Globals);

/// The kernels that may use the pool of locals, if only through one of the
/// imported routines. Drops the pool's symbol if `optimize` has left no use.
std::vector<std::string> findPoolUsers(llvm::Module &M,
                                       llvm::ArrayRef<std::string> Imports);

/// Replaces the calls of `abi/Primitives.h` by NVPTX's intrinsics, and gives
/// atomics the scope of the device. Leaves `convergent` on whatever may reach a
/// barrier.
void lowerPrimitives(llvm::Module &M, unsigned Architecture);

/// Replaces what GPUs before compute capability 7.0 lack.
void lowerForPascal(llvm::Module &M);

/// Makes `printf` a call of CUDA's `vprintf`, whose arguments lie in memory.
/// Leaves a call with more arguments than that takes, for `verify` to refuse.
void lowerPrintf(llvm::Module &M);

/// Removes dead code and folds constants, so that `verify` refuses only what
/// would run, and `pow(x, 2)` is a product before it becomes a library's code.
void simplify(llvm::Module &M, llvm::TargetMachine &Target);

/// Reports all that a GPU cannot run, on which the back end might abort.
void verify(llvm::Module &M, Diagnostics &Diags);

/// An error at `I`, with a note for each call on a way to it.
void reportWithCallers(const llvm::Instruction &I, const llvm::Twine &Message,
                       Diagnostics &Diags);

/// Defines the maths functions and intrinsics that NVPTX has no instruction
/// for, from libdevice or libclc. Needs a verified module.
void lowerMath(llvm::Module &M, unsigned Architecture, const Options &Opts,
               Diagnostics &Diags);

/// Gives `1 / sqrtf(x)` one test for unusual arguments, where the GPU's root
/// and its division each have their own. The result keeps its bits. Comes after
/// `optimize`, whose wide loads do not cross its branches.
void fuseInverseRoots(llvm::Module &M);

/// Has the caches drop first what a `!nontemporal` load fetches. The back end
/// ignores that mark.
void lowerStreamingLoads(llvm::Module &M);

/// Leaves only what becomes `.loc` in PTX, or nothing unless `KeepLines`.
void reduceDebugInfo(llvm::Module &M, bool KeepLines);

/// Has a kernel with `ApartAttribute` inline each routine that it calls in one
/// place, however large.
void inlineSingleCalls(llvm::Module &M);

/// Lets the read-only cache serve the parameters with `ApartAttribute` that the
/// kernel only reads, if it is now clear that it writes their data by no other
/// way.
void markReadOnlyInputs(llvm::Function &Kernel);

/// Makes each `fmuladd` an `fma`. LLVM would round it twice wherever it found
/// the factors to be constants.
void fuseMultiplyAdds(llvm::Module &M);

/// Chooses the fused multiply-adds and the approximations, and takes away the
/// licence for any more. Every later version of the code gives the same bits.
void fixRounding(llvm::Function &F);

/// `ptxas` 13.0 unrolls a loop as if its index could not wrap around, and then
/// runs too many iterations.
void keepWrappingLoopsRolled(llvm::Function &F,
                             llvm::FunctionAnalysisManager &Known);

/// Lets the back end join adjacent accesses. It needs their alignment, which
/// LLVM does not follow through a loop, and one address that the others add to.
void prepareWideAccesses(llvm::Function &F,
                         llvm::FunctionAnalysisManager &Known);

/// Gives the arrays of one shape in a loop one offset, which is added to the
/// kernel's parameter at each access. A GPU reads parameters from a constant
/// bank, where LLVM would keep an address in registers for each array.
///
///   p = a + i; q = b + i                 for k:
///   for k:                        =>       o = i + k * n
///     p[k * n] = q[k * n]                  a[o] = b[o]
void shareOffsets(llvm::Function &F, llvm::FunctionAnalysisManager &Known);

/// Takes a list of passes, as `opt -passes` does.
void runPasses(llvm::Module &M, llvm::TargetMachine &Target,
               llvm::StringRef Pipeline);
void runPasses(llvm::Function &F, llvm::TargetMachine &Target,
               llvm::StringRef Pipeline);

/// Runs the pipeline of `clang -x cuda -O3`, with our own passes. Calls
/// `Midway` once the code is inlined and simplified, and before loops are
/// unrolled for their own sake.
void optimize(llvm::Module &M, llvm::TargetMachine &Target, const Options &Opts,
              llvm::function_ref<void()> Midway);

std::string emitPtx(llvm::Module &M, llvm::TargetMachine &Target);

struct Assembled {
  /// Empty if this `ptxas` does not know the GPU. The PTX serves then.
  std::string Cubin;
  /// The bytes that the code stores and loads for want of registers.
  uint64_t SpilledBytes = 0;
  /// For each lane, summed over the kernels.
  uint64_t Registers = 0;
};

llvm::Expected<Assembled> assemble(llvm::StringRef Ptx, unsigned Capability,
                                   const Options &Opts);

} // namespace gangway::nvptx

#endif
