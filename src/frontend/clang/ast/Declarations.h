/// `routine` and `declare`, which belong to declarations.
#ifndef GANGWAY_FRONTEND_CLANG_AST_DECLARATIONS_H
#define GANGWAY_FRONTEND_CLANG_AST_DECLARATIONS_H

#include "frontend/clang/ast/Construct.h"

#include "clang/AST/Mangle.h"

namespace gangway {

/// A level of parallelism may contain those that are listed before it.
enum class Level : uint8_t { Seq, Vector, Worker, Gang };

llvm::StringRef spelling(Level L);

/// The levels that a `loop` directive names, or `Seq` for none.
struct LoopLevels {
  Level Highest = Level::Seq;
  Level Lowest = Level::Seq;
  bool Sized = false;
  unsigned GangDimension = 0;
};

LoopLevels levelsOf(const Directive &D);

/// Nothing if the function is not under `routine`.
std::optional<Level> routineLevel(const clang::FunctionDecl &Function);

class Declarations {
public:
  Declarations(clang::Sema &S, Reporter &Report) : S(S), Report(Report) {}

  /// Must see every declaration. A function that `routine(name)` refers to is
  /// annotated as a routine, even if it is declared after the directive.
  void see(clang::Decl &D);
  /// Treats OpenMP's `declare target` as `routine` or `declare`, unless the
  /// declaration has one already. Call this and `finish` after the whole file
  /// is parsed, and before code generation ends.
  void declareTarget(clang::Decl &D);
  void finish();

  [[nodiscard]] bool isDeclared(VariableKey Key) const {
    return Declared.contains(Key);
  }

private:
  struct NamedRoutine {
    clang::DeclContext *Scope;
    llvm::StringRef Name;
    Level Is;
    llvm::StringRef Bound;
    clang::SourceLocation Loc;
  };

  void seeFunction(clang::FunctionDecl &Function);
  void bind(clang::FunctionDecl &Function);
  void seeGlobal(const clang::VarDecl &Carrier);
  void addCarrier(clang::VarDecl &Global, ClauseKind Clause);
  bool resolve(const NamedRoutine &Routine);
  void annotate(clang::FunctionDecl &Function, Level Is,
                clang::SourceLocation Loc);

  clang::Sema &S;
  Reporter &Report;
  std::vector<NamedRoutine> Unresolved;
  /// The routines that were annotated after code generation may already have
  /// seen them.
  llvm::SmallSetVector<clang::FunctionDecl *, 4> Late;
  /// The routines with `bind`.
  llvm::SmallSetVector<clang::FunctionDecl *, 4> Bound;
  std::optional<clang::ASTNameGenerator> Symbols;
  llvm::DenseSet<VariableKey> Declared;
};

} // namespace gangway

#endif
