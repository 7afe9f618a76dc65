/// One directive in one function, and the steps that lower it.
#ifndef GANGWAY_FRONTEND_FLANG_HLFIR_SITE_H
#define GANGWAY_FRONTEND_FLANG_HLFIR_SITE_H

#include "frontend/flang/hlfir/Extent.h"
#include "frontend/flang/hlfir/Layout.h"

#include <map>

namespace gangway::fortran {

/// What an item of a clause names.
struct Object {
  const WrittenObject *Written = nullptr;
  /// Its place in the directive.
  unsigned ClauseNumber = 0;
  unsigned ItemNumber = 0;
  ClauseKind Kind = ClauseKind::Copy;
  /// The variable without its subscripts. It is null for a common block, and
  /// for a component of an optional argument.
  Value Variable;
  /// The symbol of a common block.
  std::string Common;
};

struct Site {
  Site(Unit &U, const Construct &Source)
      : Source(Source), Out(Source.Written.Kind, U.locate(Source.Written.Place),
                            Source.Function) {}

  [[nodiscard]] Item &itemOf(const Object &O) {
    return Out.D.Clauses[O.ClauseNumber].Items[O.ItemNumber];
  }

  const Construct &Source;
  /// The marker calls that stand for the directive. `End` is null if the
  /// construct's end cannot be reached.
  Operation *Open = nullptr;
  Operation *Close = nullptr;
  Operation *End = nullptr;
  std::map<unsigned, Operation *> Loops;
  const Site *Parent = nullptr;
  Draft Out;
  std::vector<Object> Objects;
};

/// The keys are positions in `Unit::Constructs`, so outer directives come
/// first.
using Sites = std::map<unsigned, Site>;

/// Finds a function's directives, and lowers all but its compute constructs,
/// which keep their `Close` and `End`.
Sites lowerDirectives(Unit &U, FuncOp F);

/// Fills `Site::Out` and `Site::Objects`, and erases the calls before `Close`.
void evaluateClauses(Unit &U, Site &S);

/// Makes the construct's code use the very variable that its `private`,
/// `firstprivate` and `reduction` clauses name, so that it can be replaced.
void bindPrivateObjects(Unit &U, Site &S);

/// Moves to the host those bounds of a construct's first loops that call a
/// procedure with no code for the device, as in `do i = 1, grid%points()`.
void computeBoundsOnHost(Unit &U, Site &S);

/// Gives an item of `private` the function that sets the default values of its
/// derived type, if that has any.
void describeDefaults(Site &S, const Object &O);

/// Makes an `atomic` statement use the very address that its directive has.
void bindAtomicObject(Site &S);

/// Makes the code of a `host_data` construct see device addresses.
void bindDeviceAddresses(Unit &U, Site &S);

/// Moves a compute construct's code to a function, and calls that after the
/// directive. Null after an error.
FuncOp outline(Unit &U, Site &S);

/// The descriptors that `Op` may allocate or deallocate.
llvm::SmallVector<Value> changedDescriptors(Operation *Op);

/// Maps and unmaps allocatables under `declare` whenever `F` changes them.
void followAllocations(Unit &U, FuncOp F, const Sites &InF);

/// Whether the clause gives the construct its own copy.
inline bool privatises(ClauseKind Kind) {
  return Kind == ClauseKind::Private || Kind == ClauseKind::FirstPrivate ||
         Kind == ClauseKind::Reduction;
}

} // namespace gangway::fortran

#endif
