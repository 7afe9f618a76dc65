/// The steps that Gangway adds to Flang's work on one source file.
///
/// `Plugin.cpp` is slow to compile, so this header is all that it knows of the
/// rest.
#ifndef GANGWAY_FRONTEND_FLANG_TRANSLATION_H
#define GANGWAY_FRONTEND_FLANG_TRANSLATION_H

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm
namespace mlir {
class Operation;
} // namespace mlir

namespace gangway::fortran {

/// The file after Flang's prescan: preprocessed, in lower case, without
/// comments, and with continuation lines joined. Fixed form has no blanks.
/// Places in it are views of `Text`.
class Source {
public:
  struct Position {
    std::string File;
    unsigned Line = 0;
    unsigned Column = 0;
  };

  virtual ~Source() = default;
  [[nodiscard]] virtual Position position(std::string_view Place) const = 0;
  /// Prints a message with the user's line and a caret.
  virtual void report(std::string_view Place, const std::string &Message,
                      bool IsError) = 0;

  std::string_view Text;
  bool FixedForm = false;
};

/// What Flang's parser says of one statement.
struct Statement {
  enum Kind : uint8_t {
    Other,
    Module,
    Procedure,
    Interface,
    /// The `contains` of a module or procedure.
    Contains,
    /// The end of a program unit, procedure or interface block.
    End,
    CountedDo,
    ConcurrentDo,
    WhileDo,
    EndDo,
    Block,
    EndBlock,
    Assignment,
    /// It may really be an assignment to an array's element, which only
    /// semantic analysis can tell.
    StatementFunction,
  };

  /// Includes the label.
  std::string_view Text;
  Kind What = Other;
  bool Executable = false;
  /// Whether it is a declaration in a `block`. Those are marked executable too.
  bool DeclaresInBlock = false;
  uint64_t Label = 0;
  /// The label that ends a `do 10`.
  uint64_t EndLabel = 0;
  /// How many indices a `do concurrent` has.
  unsigned Indices = 0;
  /// The name of the procedure that the statement starts.
  std::string Name;
};

/// A part of the rewritten source. If `Text` is empty, it is the original text
/// at `Place`. Otherwise it is `Text`, and errors and line numbers refer to
/// `Place`.
struct Piece {
  std::string_view Place;
  std::string Text;
};

/// A derived type that has bindings, and that an object may have.
struct BoundType {
  /// The symbols of the tables that describe it and then its ancestors.
  std::vector<std::string> Lineage;
  /// Each binding's name, with its procedure's symbol.
  std::vector<std::pair<std::string, std::string>> Bindings;
};

/// One of the procedures of a generic that has procedures for device data.
struct Overload {
  std::string Symbol;
  /// The name by which it can be called directly. It is empty if the generic
  /// has the same name.
  std::string Name;
  /// Empty unless it is bound to a type.
  std::string Binding;
  /// Whether each argument is declared as device data.
  std::vector<bool> IsOnDevice;
  /// The symbols of those that differ from it only in `IsOnDevice`.
  std::vector<std::string> Twins;
  /// The symbols of the other procedures that take the same types and ranks,
  /// but more device data.
  std::vector<std::string> Rivals;
};

/// The prescanned text with blanks in place of its directives.
std::string withoutDirectives(std::string_view Source);

struct Unit;

class Translation {
public:
  explicit Translation(Source &Text);
  ~Translation();

  [[nodiscard]] bool needsRewrite() const;
  /// The source with calls to marker subroutines in place of its directives.
  std::vector<Piece> rewrite(const std::vector<Statement> &Statements);
  /// Notes a global that a module puts under `declare`.
  void declare(const std::string &Symbol, std::string_view Clause);
  /// Notes a procedure that a module marks with `routine`.
  void addRoutine(const std::string &Symbol, std::string_view Level);
  void addType(BoundType Type);
  /// Notes data with a CUDA attribute: a symbol, `TYPE%COMPONENT` with the
  /// type's symbol, or `NAME:LINE:COLUMN` in a `block`, whose symbols only
  /// Flang's lowering knows. `PROCEDURE#N` is an argument, counted from 0. A
  /// later `declare` of the data has no effect.
  void addDeviceData(const std::string &Name);
  /// `AreUnchecked` says that Flang took any data for the device's.
  void setOverloads(std::vector<Overload> All, bool AreUnchecked);
  /// Works on the module that Flang has just lowered. Returns whether the file
  /// has anything to do with OpenACC.
  bool lowerHlfir(mlir::Operation *Module);
  /// Leaves the IR as `region/Markers.h` describes it. `KeepLines` says whether
  /// the user asked for debug information.
  void finish(llvm::Module &M, bool KeepLines);
  [[nodiscard]] bool failed() const;

private:
  std::unique_ptr<Unit> State;
};

} // namespace gangway::fortran

#endif
