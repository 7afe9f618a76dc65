/// Makes one region of neighbouring constructs.
#ifndef GANGWAY_PREPARE_JOINREGIONS_H
#define GANGWAY_PREPARE_JOINREGIONS_H

#include "prepare/HoistLoads.h"
#include "prepare/Neighbours.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ValueHandle.h"

namespace gangway {

struct Options;

/// Nothing separates its members' loops, so it may run only once they are
/// fused.
class JointRegion {
public:
  /// Copies the host's code, from the first body's call to the last, into a
  /// block that nothing reaches, and prepares each member there.
  JointRegion(llvm::ArrayRef<ComputeConstruct> Run, DirectiveTable &Table,
              const Options &Opts);
  JointRegion(const JointRegion &) = delete;
  JointRegion &operator=(const JointRegion &) = delete;
  ~JointRegion();

  /// Has the host take the copied code if the runtime allows, and gives the
  /// branch at its end. That skips the constructs if its condition is true.
  llvm::BranchInst *connect();

  Region R;
  /// Null if the constructs cannot be joined.
  llvm::Function *Prepared = nullptr;
  /// The members, as they stand in the copied code.
  llvm::SmallVector<Marker, 2> Markers;
  /// Host values that must be true: the inputs that were made one are equal.
  std::vector<llvm::Value *> Conditions;
  /// What the host reads before the earlier members have run.
  std::vector<HoistedRead> Reads;
  /// The inputs that several members use. One mapping must hold what all do.
  llvm::SmallSetVector<unsigned, 4> Shared;

private:
  bool add(const Region &Member, llvm::Function &Code, bool IsLast);
  unsigned addInput(Input In, size_t EarlierInputs);
  void findReads(llvm::Instruction &FirstBody);

  Directive Whole;
  llvm::BasicBlock *Block;
  /// Each instruction of the host, and its copy.
  llvm::SmallVector<std::pair<llvm::Instruction *, llvm::WeakTrackingVH>>
      Copies;
  bool IsConnected = false;
};

} // namespace gangway

#endif
