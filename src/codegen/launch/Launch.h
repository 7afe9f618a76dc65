/// The passes that make a kernel's code into kernels for the GPU and for the
/// CPU, and the host's call of it into a launch. They are listed in their
/// order.
#ifndef GANGWAY_CODEGEN_LAUNCH_LAUNCH_H
#define GANGWAY_CODEGEN_LAUNCH_LAUNCH_H

#include "codegen/bands/SplitKernels.h"
#include "codegen/host/Descriptors.h"
#include "codegen/launch/DescribeLaunch.h"
#include "plan/KernelNotes.h"
#include "region/Report.h"

namespace gangway {

/// What is known of the memory behind a kernel's pointer.
enum class PointerUse : uint8_t {
  MayOverlap,
  /// No other parameter reaches it, but a callee or a loaded pointer may.
  Apart,
  ReadAlone,
  WrittenAlone
};

struct LaunchRequest {
  const Region &R;
  const KernelCode &Code;
  std::vector<KernelShape> Versions;
  const BandTable &Bands;
  /// One for each of the kernel's parameters.
  llvm::SmallVector<PointerUse> Pointers;
  /// See `findWriteFlags`.
  uint32_t WriteFlags;
  llvm::Value *Handle;
  const KernelNotes &Notes;
  LaunchFacts Overlap;
  bool Optimistic;
  Report &Out;
  Descriptors &Constants;
};

/// The schedules of one call share one kernel for the CPU.
struct CpuCode {
  /// Host code that comes before all of them.
  llvm::BasicBlock *Before;
  llvm::Function *Entry = nullptr;
  llvm::Value *ScratchPerGang = nullptr;
};

/// A call of a kernel's code that runs with one schedule.
struct Launch {
  /// Emits the host's code that fits the grid to the call.
  Launch(llvm::CallBase &Call, const LaunchRequest &Request,
         const KernelShape &S, CpuCode &Cpu);

  llvm::CallBase &Call;
  const LaunchRequest &Request;
  const KernelShape &S;
  CpuCode &Cpu;
  llvm::IRBuilder<> B;
  HostRecord Record;
  Geometry G;
  LaunchDescription Description;
  std::string Name;
  llvm::SmallVector<llvm::Value *> Arguments;
  llvm::Function *Gpu = nullptr;
  bool HasBarriers = false;
  /// See `mayFuseAtRunTime`.
  bool MayFuse = false;
};

/// Turns the bands into the loops that the schedule asks for.
void lowerForGpu(Launch &L);
/// Folds the sizes that are constants, and cleans up.
void polishKernel(Launch &L);
/// Lets the runtime run the gangs in another order, or a slice at a time.
void steerKernel(Launch &L);
/// Tells LLVM what the launch has tested of the pointers.
void markAliasing(Launch &L);
/// See `issueLoadsEarly`.
void moveLoadsUp(Launch &L);
/// Gives the kernel its name, its bound on registers and its source lines.
void publishKernel(Launch &L);
/// Does nothing if another schedule of the call has come first.
void lowerForCpu(Launch &L);
/// Replaces the call.
void emitLaunch(Launch &L);

} // namespace gangway

#endif
