/// Directives as the user wrote them. All text is a view of the source.
///
/// Flang's parser refuses much that nvfortran takes, so it gets only the
/// expressions.
#ifndef GANGWAY_FRONTEND_FLANG_SOURCE_SYNTAX_H
#define GANGWAY_FRONTEND_FLANG_SOURCE_SYNTAX_H

#include "region/ClauseText.h"
#include "region/Directive.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace gangway::fortran {

struct Unit;

/// Parts that were left out are empty.
struct Subscript {
  llvm::StringRef Lower;
  llvm::StringRef Upper;
  llvm::StringRef Step;
  bool IsRange = false;
};

struct WrittenObject {
  llvm::StringRef Text;
  /// `Text` without `Subscripts`, or the name of a common block.
  llvm::StringRef Variable;
  std::vector<Subscript> Subscripts;
  bool IsCommonBlock = false;

  [[nodiscard]] bool isElement() const {
    return !Subscripts.empty() &&
           llvm::none_of(Subscripts,
                         [](const Subscript &Index) { return Index.IsRange; });
  }
};

struct WrittenClause {
  /// Everything about the clause except its operands and items.
  Clause Head;
  llvm::StringRef Place;
  /// An argument that is `*` is an empty string here.
  std::vector<llvm::StringRef> Arguments;
  /// The `acc_device_t`s that a `device_type` names.
  std::vector<int64_t> Devices;
  std::vector<WrittenObject> Objects;
};

struct WrittenDirective {
  DirectiveKind Kind = DirectiveKind::Parallel;
  llvm::StringRef Place;
  bool IsEnd = false;
  /// Whether it combines a compute construct with a `loop`.
  bool Combined = false;
  /// The name in `routine(name)`.
  llvm::StringRef Name;
  /// What `bind` names, with its quotes if it is a string.
  llvm::StringRef Bound;
  std::vector<WrittenClause> Clauses;

  [[nodiscard]] const WrittenClause *find(ClauseKind Wanted) const;
  [[nodiscard]] bool isCompute() const { return Kind <= DirectiveKind::Serial; }
};

/// Parses and checks a line that starts with the sentinel, and keeps the
/// clauses that `device_type` selects. Reports its faults. Gives nothing after
/// one, or if the line has no effect.
std::optional<WrittenDirective> parseDirectiveLine(Unit &U,
                                                   llvm::StringRef Line);

std::string withoutBlanks(llvm::StringRef Text);

constexpr llvm::StringLiteral Sentinel = "!$acc";
constexpr llvm::StringLiteral OpenMpSentinel = "!$omp";

} // namespace gangway::fortran

#endif
