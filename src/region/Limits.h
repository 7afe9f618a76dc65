/// The sizes of input that the compiler takes. Past them it would run out of
/// stack or take minutes. docs/limits.md states each.
#ifndef GANGWAY_REGION_LIMITS_H
#define GANGWAY_REGION_LIMITS_H

#include "llvm/ADT/Twine.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"

#include <string>

namespace gangway {

struct Limit {
  size_t Most;
  const char *What;
  const char *WayOut;

  [[nodiscard]] std::string complaint() const {
    return ("there are more than " + llvm::Twine(Most) + " " + What + "; " +
            WayOut)
        .str();
  }
};

namespace limit {

constexpr Limit Brackets = {64, "nested brackets in this directive",
                            "compute the value before it"};
/// Counted by their brackets and commas, before they are parsed.
constexpr Limit Lists = {4096, "clauses, items and bounds in this directive",
                         "split it"};
constexpr Limit Constructs = {
    256, "constructs around this one",
    "join their clauses, or use 'enter data' and 'exit data'"};
constexpr Limit Loops = {
    32, "nested loops here, with those of the functions that are called",
    "join some of them"};
/// CUDA's own.
constexpr Limit Parameters = {
    32764, "bytes of scalars, addresses and array bounds for this kernel",
    "split the construct, or gather the scalars in an array"};

} // namespace limit

inline size_t parameterBytes(const llvm::Function &Kernel) {
  const llvm::DataLayout &Layout = Kernel.getDataLayout();
  size_t Bytes = 0;
  for (llvm::Type *T : Kernel.getFunctionType()->params())
    Bytes = llvm::alignTo(Bytes, Layout.getABITypeAlign(T)) +
            Layout.getTypeAllocSize(T);
  return Bytes;
}

/// Counts a directive's brackets and commas, given one at a time.
class DirectiveSize {
public:
  /// Gives the limit that it has now passed, if any.
  const Limit *add(int BracketStep, bool IsComma) {
    Depth += BracketStep;
    Parts += BracketStep > 0 || IsComma;
    if (Depth > static_cast<int>(limit::Brackets.Most))
      return &limit::Brackets;
    return Parts > limit::Lists.Most ? &limit::Lists : nullptr;
  }

private:
  int Depth = 0;
  size_t Parts = 0;
};

} // namespace gangway

#endif
