/// A parallel nest as a call, which each device expands into its own loops.
#ifndef GANGWAY_CODEGEN_BANDS_BAND_H
#define GANGWAY_CODEGEN_BANDS_BAND_H

#include "analysis/Scalars.h"

namespace gangway {

/// The scalars that a lane carries through its iterations, as one struct.
///
/// A reduction is its running part. A last value is a pair of the iteration
/// that set it, counted from 1, and the value. Any other is the lane's own.
struct Accumulators {
  struct Field {
    ScalarRole Role;
    Reducer How;
  };
  llvm::SmallVector<Field> Fields;
  llvm::StructType *Type = nullptr;

  /// Whether the lanes' values must be combined at the end.
  [[nodiscard]] bool areShared() const;
  llvm::Value *combine(llvm::IRBuilderBase &B, llvm::Value *X,
                       llvm::Value *Y) const;
};

/// An array of which each lane keeps a copy. The numbers are arguments.
struct ArrayReduction {
  unsigned Base;
  unsigned Offset;
  unsigned Bytes;
  Reducer How;
  llvm::Type *Element;
};

struct Band {
  /// One iteration: `(counters..., accumulators, inputs...)`, which gives the
  /// new accumulators. The band's call has trip counts in place of counters,
  /// and starting values that every lane may start from.
  llvm::Function *Body = nullptr;
  unsigned Depth = 0;
  Levels Over = 0;
  llvm::SmallVector<unsigned, 3> Order;
  /// Of each loop, in the source.
  llvm::SmallVector<unsigned, 3> Lines;
  /// See `BandPlan::TakesStrips`.
  bool TakesStrips = false;
  /// The argument that is `BandPlan::Chunk`, and `BandPlan::WidensChunk`.
  std::optional<unsigned> Chunk;
  bool WidensChunk = false;
  Accumulators Carried;
  llvm::SmallVector<ArrayReduction, 1> Arrays;
  bool WritesMemory = false;
  /// Its totals are over all gangs, and one gang goes on with them.
  bool EndsGangs = false;
  unsigned Kernel = 0;
};

/// The bands of a region, by the declarations that their calls name.
class BandTable {
public:
  BandTable() = default;
  BandTable(const BandTable &) = delete;
  BandTable &operator=(const BandTable &) = delete;
  /// Erases their functions, which must no longer be called.
  ~BandTable();

  llvm::Function *add(Band New);
  [[nodiscard]] const Band *of(const llvm::Value *Call) const;
  [[nodiscard]] llvm::SmallVector<llvm::CallBase *>
  callsIn(llvm::Function &F) const;

private:
  llvm::MapVector<llvm::Function *, Band> Bands;
};

/// The iterations of some of a band's loops together.
llvm::Value *emitIterations(llvm::IRBuilderBase &B,
                            llvm::ArrayRef<llvm::Value *> Counts,
                            llvm::ArrayRef<unsigned> Loops);

} // namespace gangway

#endif
