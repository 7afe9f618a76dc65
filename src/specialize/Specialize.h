#ifndef GANGWAY_SPECIALIZE_SPECIALIZE_H
#define GANGWAY_SPECIALIZE_SPECIALIZE_H

#include "codegen/nvptx/Steps.h"
#include "region/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace gangway {

/// It has either a kernel or a trace.
struct SpecializeJob {
  /// The `PartKind::Specializable` of the kernel's image, or of the trace's.
  std::vector<llvm::StringRef> Bitcodes;
  llvm::StringRef Kernel;
  /// The bytes of an `abi::Trace`.
  llvm::StringRef Trace;
  /// As `abi/Specialization.h` lists them. A trace's are only its hash.
  std::vector<int64_t> Facts;
  unsigned Capability = 0;
  Options Opts;
};

/// Compiles a kernel for launches that have the job's facts, to an image.
///
/// The schedule and the rounding were fixed before the bitcode was written, so
/// the kernel gives the same bits as the general one. What changes is that
/// loops have constant counts, addresses have constant strides, and private
/// arrays have sizes, so that they can move to registers or shared memory.
llvm::Expected<std::string> specialize(const SpecializeJob &Job);

/// Prints the stages that the job asks for.
llvm::Expected<nvptx::Assembled> emitAndAssemble(const llvm::Module &M,
                                                 llvm::TargetMachine &Target,
                                                 const SpecializeJob &Job);

/// The image that tells programs not to ask for the job again.
std::string recordFailure(const SpecializeJob &Job);

} // namespace gangway

#endif
