/// Lists what a region reads and writes, and says which of that may overlap.
///
/// Proves: accesses that may not overlap touch no byte in common, given what is
/// said of the inputs. A local whose address stays in registers is reached by
/// its own name alone.
/// Assumes: an access stays within the object that its pointer comes from, and
/// a callee hands an address back only as `mayKeepAddress` says.
#ifndef GANGWAY_ANALYSIS_ACCESSES_H
#define GANGWAY_ANALYSIS_ACCESSES_H

#include "region/Region.h"

#include "llvm/ADT/SetVector.h"

#include "llvm/Analysis/LoopInfo.h"

namespace gangway {

/// The bits of the summary that an object exports with each routine. Bit `i`
/// below them means that it may write through parameter `i`.
constexpr unsigned RoutineParameterBits = 62;
constexpr uint64_t RoutineReadsElsewhere = 1ULL << 62;
constexpr uint64_t RoutineHasOtherEffects = 1ULL << 63;

/// Metadata on a scalar that the lanes of a loop share for the sake of callees.
constexpr llvm::StringLiteral SharedScalarMetadata = "gangway.shared";
/// Metadata on a select whose first choice is an input, and is taken unless the
/// region has changed the pointer that the input was read from.
constexpr llvm::StringLiteral UsualPointerMetadata = "gangway.usual";

/// Two inputs' numbers, the smaller first.
using InputPair = std::pair<unsigned, unsigned>;
using InputPairs = llvm::SetVector<InputPair>;

struct Access {
  llvm::Instruction *At = nullptr;
  llvm::Value *Pointer = nullptr;
  /// Null if a callee may go anywhere from `Pointer`.
  llvm::Value *Bytes = nullptr;
  bool Reads = false;
  bool Writes = false;
  /// `Pointer` without its subscripts.
  llvm::Value *Base = nullptr;
  /// What `Base` may point into: inputs, locals, parameters, globals, or
  /// pointers that were loaded.
  llvm::SmallVector<llvm::Value *, 1> Objects;
};

/// Whether the region itself declares this object.
bool isLocal(llvm::Value *Object);
llvm::SmallVector<llvm::Value *, 1> objectsOf(llvm::Value *Pointer);
/// The input of a select that has `UsualPointerMetadata`, or else null.
llvm::Value *usualPointerOf(llvm::Value *Pointer);
/// Each input that one access may go to, with each other input of the second.
llvm::SmallVector<InputPair, 1> inputPairsOf(const Access &A, const Access &B);
/// Whether the caller could get an argument's address back from a call: as its
/// result, or in another of the caller's locals.
bool mayKeepAddress(const llvm::CallBase &Call, const llvm::Value &Object);
/// The variable's name, as near as the IR tells.
std::string nameOf(const llvm::Value *V);

class Accesses {
public:
  /// `Disjoint` assumes that different inputs do not overlap, and `Apart` that
  /// those pairs do not.
  Accesses(const Region &R, llvm::Function &Code, bool Disjoint,
           InputPairs Apart = {});

  [[nodiscard]] llvm::ArrayRef<Access> all() const { return List; }
  [[nodiscard]] llvm::SmallVector<const Access *> in(const llvm::Loop &L) const;
  /// Calls that may do more than access what their arguments point to.
  [[nodiscard]] llvm::ArrayRef<llvm::CallBase *> opaqueCalls() const {
    return Opaque;
  }

  [[nodiscard]] bool mayOverlap(llvm::Value *A, llvm::Value *B) const;
  [[nodiscard]] bool mayOverlap(const Access &A, const Access &B) const;
  /// Whether anything in `L`, or in the region if null, may write there.
  [[nodiscard]] bool mayWrite(llvm::Value *Pointer, const llvm::Loop *L) const;
  /// Whether its address is kept in memory or in an integer.
  [[nodiscard]] bool escapes(llvm::Value *Object) const {
    return Escaped.contains(Object);
  }
  /// Whether it is one whole input, local, parameter or global.
  static bool isIdentified(llvm::Value *Object);
  /// Whether some memory may be reached other than from an identified object.
  [[nodiscard]] bool hasUnknown(bool WritesOnly) const;

private:
  void add(llvm::Instruction &At, llvm::Value *Pointer, llvm::Value *Bytes,
           bool Reads, bool Writes);
  void addCall(llvm::CallBase &Call);
  bool isUnaliased(llvm::Value *Object) const;

  const Region &R;
  bool Disjoint;
  InputPairs Apart;
  std::vector<Access> List;
  llvm::SmallVector<llvm::CallBase *> Opaque;
  llvm::SmallPtrSet<llvm::Value *, 8> Escaped;
};

/// Whether a call only prints, allocates or stops, and so writes no variable.
bool writesNoVariables(const llvm::CallBase &Call);

/// Summarises a cleaned routine in the bits above.
uint64_t summarizeRoutine(const Accesses &Memory);

} // namespace gangway

#endif
