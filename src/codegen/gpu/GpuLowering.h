#ifndef GANGWAY_CODEGEN_GPU_GPULOWERING_H
#define GANGWAY_CODEGEN_GPU_GPULOWERING_H

#include "codegen/kernel/Lowering.h"
#include "steps/KernelShape.h"

namespace gangway {

/// Writes a kernel or routine against `abi/Primitives.h`, as its schedule says.
///
/// Every loop strides over the grid, so no size of grid changes the result.
class GpuLowering final : public Lowering {
public:
  GpuLowering(const BandTable &Bands, Team Callers, const KernelShape &Shape,
              bool FixesRounding = false)
      : Lowering(Bands, Callers), Shape(Shape), FixesRounding(FixesRounding) {}

  /// Cleans the lowered function. `Block` holds the sizes that it is always
  /// launched with, where those are constants; `Axes` is how many its grid has.
  static void polish(llvm::Function &F, llvm::ArrayRef<llvm::Value *> Block,
                     unsigned Axes, bool IsFlat = false);

private:
  void emitLoops(llvm::IRBuilderBase &B, BandCall &Call, Team Outer) override;
  void shareIterations(llvm::IRBuilderBase &B, BandCall &Call, Team Outer);
  bool updatesArraysInPlace(llvm::Function &Body) const override;
  void finishKernel(llvm::Function &Kernel) override;
  void adjustRoom(llvm::Function &F, StorageRoom &Room) const override;
  void settleKernel(llvm::Function &Kernel, Scratch &Lent,
                    unsigned MaxWorkers) override;
  void prepare(llvm::Function &F, Team Who, bool IsRoutine) override;
  [[nodiscard]] Team teamOf(const Band &Nest, Team Outer) const override;
  [[nodiscard]] uint64_t stackBytes() const override;

  const KernelShape &Shape;
  /// See `fixRoundingEarly`.
  bool FixesRounding;
};

} // namespace gangway

#endif
