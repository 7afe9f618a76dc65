/// Tells the runtime what it may do with a launch.
#ifndef GANGWAY_CODEGEN_LAUNCH_DESCRIBELAUNCH_H
#define GANGWAY_CODEGEN_LAUNCH_DESCRIBELAUNCH_H

#include "codegen/bands/Band.h"
#include "codegen/host/ImplicitData.h"
#include "codegen/launch/Geometry.h"
#include "codegen/launch/KernelEffects.h"

namespace gangway {

/// What a launch's description is made from.
struct LaunchFacts {
  const KernelEffects &Effects;
  std::vector<BoundInput> Bound;
  /// Null if the report has it already.
  Report *Out;
};

class LaunchDescription {
public:
  /// `Code` is a kernel whose bands are still calls.
  LaunchDescription(const Region &R, const LaunchFacts &Facts,
                    llvm::Function &Code, const BandTable &Bands,
                    const KernelShape &S, const Geometry &G);

  /// See `addSteering`.
  llvm::Function &steer(llvm::Function &Kernel) const;
  /// Gives the address of an `abi::Effects`.
  llvm::Value *emit(llvm::IRBuilderBase &B) const;
  void report(unsigned Line, bool MayFuse) const;

private:
  llvm::Value *emitStores(llvm::IRBuilderBase &B,
                          llvm::ArrayRef<StoreShape> Stores) const;

  const Region &R;
  const LaunchFacts &Facts;
  /// The `abi::EffectFlag`s that are known before the launch.
  uint32_t Flags = 0;
  unsigned Axis = 0;
  /// The band's loop that is slowest in the grid.
  unsigned Slowest = 0;
};

/// A routine in another file asks the hardware which gang it runs.
bool callsGangRoutine(llvm::Function &Code);

/// Whether each word of a kernel's outputs, which have that type, is written.
bool hasWholeWords(const llvm::Type *Outputs);

/// If all that the host does with a kernel's outputs is to put them in
/// variables, leaves that to the runtime, so that the launch need not wait.
void sendOutputs(llvm::CallBase &Kernel, llvm::Value *Handle);

} // namespace gangway

#endif
