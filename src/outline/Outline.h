/// The statements and variables of one source file, the same in all languages.
///
/// A front end writes an outline for `gangway port`, which works in the user's
/// own names and lines. No outline outlives that command.
#ifndef GANGWAY_OUTLINE_OUTLINE_H
#define GANGWAY_OUTLINE_OUTLINE_H

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace gangway::outline {

/// If it is set, each compilation leaves an outline in that folder.
constexpr char FolderVariable[] = "GANGWAY_PORT_OUTLINES";
/// Flags that the driver adds to every command, each on a line of its own.
constexpr char FlagsVariable[] = "GANGWAY_PORT_FLAGS";

/// Each comment lists a node's `Parts`, and says what its `Text` and `Id` are.
enum class Kind : uint8_t {
  /// Statements.
  Block,
  /// What starts the index, its limit, its step, and the body. `Text`
  /// is a construct's name.
  Loop,
  /// All that controls any other loop, and the body.
  While,
  /// The condition, and each arm.
  Branch,
  /// Expressions.
  Simple,
  /// The result, if any.
  Return,
  /// These two leave the nearest loop, or the construct that `Text` names.
  Exit,
  Cycle,
  /// `Text` is the label. It is empty for a `case`, and for a jump to any. The
  /// `Id` of C's `default` is that word.
  Goto,
  Label,

  /// `Id` is the variable.
  Name,
  /// The parent. `Id` is the member.
  Member,
  /// The array, and its subscripts.
  Element,
  /// The bounds of a subscript with a colon.
  Range,
  Deref,
  Address,
  /// `Text` is a constant as written.
  Literal,
  /// The same, for a macro or an enumerator, which some files cannot name.
  Macro,
  SizeOf,
  /// The operands. `Text` is C's spelling, `()` or `?:`.
  Operator,
  /// Both sides. `Text` is the operator of a compound assignment, or `=>`.
  Assign,
  /// The arguments. `Text` is the callee's name. `Id` is empty if the call
  /// goes through a pointer.
  Call,
  /// An argument that `Text` names.
  Keyword,
  /// `Id` is a function whose address is taken.
  Procedure,
  /// `Id` is a variable whose life starts here.
  Declaration,
  /// Anything else, with the expressions in it.
  Other,
};

enum NodeFlag : uint32_t {
  /// `Node::Value` is its value.
  IsConstant = 1U << 0,
  /// Of a `Branch`: one of its arms always runs.
  IsExhaustive = 1U << 1,
  /// Of a `Branch`: C's `break` leaves it.
  IsSwitch = 1U << 2,
  /// Of an argument: a library may change what it names.
  MayChange = 1U << 3,
  /// Of a `Call`: it only computes, and any device has it.
  IsPure = 1U << 4,
  /// Of a `Call`: the object's type chooses among the functions called `Text`.
  IsVirtual = 1U << 5,
  /// Of a `While`: it is `do concurrent`.
  IsConcurrent = 1U << 6,
  /// Of a `Range`: it has a step.
  IsStrided = 1U << 7,
  /// Of a `Loop`: it ends before its limit.
  StopsShort = 1U << 8,
  /// Of a `Loop`: its step is taken from the index, as by C's `--`.
  Subtracts = 1U << 9,
};

/// A statement or an expression.
struct Node {
  Kind What = Kind::Other;
  std::string Text = {};
  std::string Id = {};
  std::vector<Node> Parts = {};
  int64_t Value = 0;
  uint32_t Flags = 0;
  /// A statement's first and last characters, from 1. The columns are 0 if a
  /// macro or another file holds it.
  unsigned Line = 0;
  unsigned Column = 0;
  unsigned EndLine = 0;
  unsigned EndColumn = 0;

  [[nodiscard]] bool has(NodeFlag Flag) const { return (Flags & Flag) != 0; }
  [[nodiscard]] bool isStatement() const { return What <= Kind::Label; }
};

/// A `Literal` for the value, or `Other` if there is none.
Node constant(std::optional<int64_t> Value);

enum VariableFlag : uint32_t {
  /// It keeps its value between calls.
  IsStatic = 1U << 0,
  IsParameter = 1U << 1,
  /// Of a parameter: it is the caller's variable itself.
  IsReference = 1U << 2,
  IsPointer = 1U << 3,
  IsAllocatable = 1U << 4,
  IsAssumedSize = 1U << 5,
  /// It or its elements are structs.
  IsRecord = 1U << 6,
  /// Those structs lead to other memory.
  HasPointers = 1U << 7,
  /// No data clause can name its data, as for `std::map` or `equivalence`.
  IsOpaque = 1U << 8,
  IsInCommon = 1U << 9,
  /// A function's result.
  IsResult = 1U << 10,
  IsReadOnly = 1U << 11,
  /// Of a parameter: it gets a section with gaps as it is, and not a copy.
  TakesStrides = 1U << 12,
  /// It has a first value that no statement gives it, as by Fortran's `data`.
  IsInitialized = 1U << 13,
  /// A `std::vector` of plain data, which is described as a pointer to that.
  IsVector = 1U << 14,
};

/// A variable, or a member of a struct.
struct Variable {
  /// The same in every file.
  std::string Id;
  std::string Name;
  /// The function that declares it, if one does.
  std::string Owner;
  uint32_t Flags = 0;
  /// How many subscripts lead to an element.
  unsigned Rank = 0;
  /// How many of them a section needs, as C's pointers have no size.
  unsigned Depth = 0;
  /// For each of those: the declared length or `Other`, and the size of what
  /// it counts or 0.
  std::vector<Node> Lengths;
  std::vector<int64_t> Bytes;
  /// For each axis of an array, a `Range` of its first and last subscripts.
  /// One that is not a constant is `Other`.
  std::vector<Node> Bounds;
  /// The lines that can name a local of an inner block, or 0.
  unsigned Line = 0;
  unsigned LastLine = 0;

  [[nodiscard]] bool has(VariableFlag Flag) const {
    return (Flags & Flag) != 0;
  }
};

/// A macro or an enumerator has no `Id`.
struct Binding {
  std::string Name;
  std::string Id;
};

struct Scope {
  std::vector<Binding> Names;
};

struct Function {
  std::string Id;
  std::string Name;
  bool IsMain = false;
  std::string File;
  unsigned FirstLine = 0;
  std::vector<std::string> Parameters;
  /// Positions in `Unit::Scopes`, innermost first.
  std::vector<unsigned> Scopes;
  Node Body;
};

/// A line that a function's `routine` goes before, or a variable's `declare`
/// after. The declaration may go on from there.
struct Prototype {
  std::string Id;
  std::string File;
  unsigned Line = 0;
};

struct Unit {
  bool IsFortran = false;
  bool IsFixedForm = false;
  std::vector<Variable> Variables;
  std::vector<Scope> Scopes;
  std::vector<Function> Functions;
  std::vector<Prototype> Prototypes;
  /// The functions that a call with `IsVirtual` may reach.
  std::vector<Binding> Methods;
  /// The functions and arrays whose address is in a global's initial value.
  std::vector<Binding> Exposed;
};

/// Makes a path absolute and free of links, as all in an outline are.
std::string realPath(llvm::StringRef Path);

/// Writes a new file in `Folder`. A failure ends the compiler.
void write(Unit &U, llvm::StringRef Folder);
llvm::Expected<Unit> read(const std::string &Path);

} // namespace gangway::outline

#endif
