/// What the steps of a `Translation` tell one another.
#ifndef GANGWAY_FRONTEND_FLANG_UNIT_H
#define GANGWAY_FRONTEND_FLANG_UNIT_H

#include "frontend/flang/Translation.h"
#include "frontend/flang/source/Syntax.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <deque>

namespace gangway::fortran {

/// The subroutines that the rewritten source calls. A directive is
/// `Mark(Open)`, its clauses' operands in order, and `Mark(Close)`.
namespace call {
/// `(Step, directive, depth)`
constexpr llvm::StringLiteral Mark = "gangway_mark";
/// Follows `Mark(Object)`, and precedes the subscripts that the user wrote.
constexpr llvm::StringLiteral Object = "gangway_object";
constexpr llvm::StringLiteral Integer = "gangway_integer";
constexpr llvm::StringLiteral Logical = "gangway_logical";
/// Precedes the brackets around the argument of `Logical`.
constexpr llvm::StringLiteral WidenLogical = ".true._8.and.";
} // namespace call

enum class Step : uint8_t { Open, Object, EndObject, Close, Loop, End };

/// The functions that the HLFIR steps call, for `finish` to replace.
namespace hook {
/// Takes a directive's operands. The directive's position in `Unit::Lowered` is
/// appended to the name.
constexpr llvm::StringLiteral Directive = "__gw_fortran_directive.";
/// `(handle, depth, outward)`: the loop is `outward` levels above the call's.
constexpr llvm::StringLiteral Loop = "__gw_fortran_loop";
/// `(address, position in Unit::Strings)`: declares a local with that name.
constexpr llvm::StringLiteral Local = "__gw_fortran_local";
/// `(descriptor, address)`: sets a descriptor's base.
constexpr llvm::StringLiteral Rebase = "__gw_fortran_rebase";
/// `(condition, position in Unit::Strings)`: fails with that message if false.
constexpr llvm::StringLiteral Require = "__gw_fortran_require";
/// Returns the host's address of a type's table, or 0 if the program has none.
/// The table's symbol is appended to the name.
constexpr llvm::StringLiteral TypeAddress = "__gw_fortran_type.";
} // namespace hook

/// A directive in the source.
struct Construct {
  WrittenDirective Written;
  std::string Function;
  /// The construct around it, as a position in `Unit::Constructs`, or -1.
  int Parent = -1;
  /// The number of indices of each nested loop that the directive may cover.
  std::vector<unsigned> Loops;
  /// The `do` variables inside a compute construct.
  std::vector<llvm::StringRef> Indices;
};

/// A parameter of a body that is a descriptor's address.
struct DescriptorParameter {
  /// A position in `Directive::Variables`.
  unsigned Variable = 0;
  unsigned Rank = 0;
  uint64_t Bytes = 0;
  /// `NoOperand` if only the descriptor knows.
  Operand ElementBytes = NoOperand;
  bool Contiguous = false;
};

/// A directive whose operands HLFIR computes.
struct LoweredDirective {
  Directive D;

  std::vector<DescriptorParameter> Descriptors;
  /// It stands for a `declare`, which has nothing to do inside a kernel.
  bool Declares = false;
};

struct RoutineClauses {
  std::string Level;
  /// The symbol that `bind` gives, or nothing.
  std::string Bound;
};

struct Unit {
  explicit Unit(Source &Text) : Text(Text) {}

  [[nodiscard]] Location locate(llvm::StringRef Place) const;
  void error(llvm::StringRef Place, const llvm::Twine &Message);
  void error(const Location &Where, const llvm::Twine &Message);
  unsigned addString(const llvm::Twine &New);

  Source &Text;
  std::deque<Construct> Constructs;
  /// What `routine(name)` says of the procedures that Flang is not told of.
  llvm::StringMap<RoutineClauses> NamedRoutines;
  /// The levels of the modules' routines, by symbol. Flang records only those
  /// that the file calls by name.
  llvm::StringMap<std::string> ModuleRoutines;
  /// The types with bindings, from this file and from all the modules that it
  /// reads.
  std::vector<BoundType> Types;
  /// The symbols of the globals under `declare`.
  llvm::StringMap<std::string> DeclaredGlobals;
  /// See `Translation::addDeviceData`.
  llvm::StringSet<> DeviceData;
  /// The globals that are device data, by symbol, and whether each is a
  /// descriptor.
  llvm::StringMap<bool> DeviceGlobals;
  std::vector<Overload> Overloads;
  bool AreOverloadsUnchecked = false;
  std::deque<LoweredDirective> Lowered;
  std::vector<std::string> Strings;
  llvm::StringSet<> Said;
  bool Failed = false;
};

/// These mark a procedure and the copy of it that kernels call. Both have the
/// same value, which pairs them.
constexpr llvm::StringLiteral HostVersionAttribute = "gangway-host-version";
constexpr llvm::StringLiteral DeviceVersionAttribute = "gangway-device-version";

} // namespace gangway::fortran

#endif
