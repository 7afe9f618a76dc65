/// A directive's draft in the AST. See `Draft.h`.
#ifndef GANGWAY_FRONTEND_CLANG_AST_CONSTRUCT_H
#define GANGWAY_FRONTEND_CLANG_AST_CONSTRUCT_H

#include "frontend/clang/Reporter.h"

#include "clang/AST/Expr.h"
#include "clang/Sema/Sema.h"

namespace gangway {

/// Declares the functions that drafts and markers call, unless they are.
void declareMarkers(clang::Sema &S);
clang::FunctionDecl *findMarker(clang::Sema &S, llvm::StringRef Name);

/// Visits the statements within one, those of captured regions too, but not
/// the bodies of lambdas.
void forEachChild(clang::Stmt *Parent,
                  llvm::function_ref<void(clang::Stmt *)> Visit);

/// Compares two expressions, ignoring their outer parentheses and implicit
/// conversions.
bool isSameExpression(const clang::Expr *A, const clang::Expr *B,
                      const clang::ASTContext &Context);

/// Builds expressions without checking them, so the caller must get their types
/// right. Sema cannot be used, since it has left their scopes by now.
class ExprBuilder {
public:
  ExprBuilder(clang::Sema &S, clang::SourceLocation Loc)
      : S(S), Context(S.getASTContext()), Loc(Loc) {}

  clang::Expr *integer(int64_t Value);
  clang::Expr *integer(int64_t Value, clang::QualType Type);
  /// Widens to 64 bits, and folds a constant.
  clang::Expr *integer(clang::Expr *Value);
  /// The size of a variable-length array is found at run time.
  clang::Expr *sizeOf(clang::QualType Type);
  clang::Expr *reference(clang::ValueDecl *Decl);
  clang::Expr *addressOf(clang::Expr *Object);
  clang::Expr *valueOf(clang::Expr *E);
  /// The object of this type that a `void *` points to.
  clang::Expr *objectAt(clang::Expr *Address, clang::QualType Type);
  /// The same, in a form that survives the instantiation of a template.
  clang::Expr *castObjectAt(clang::Expr *Address, clang::QualType Type);
  clang::Expr *nullPointer();
  clang::Expr *binary(clang::BinaryOperatorKind Op, clang::Expr *Left,
                      clang::Expr *Right);
  clang::Expr *string(llvm::StringRef Text);
  clang::Expr *call(llvm::StringRef Marker,
                    llvm::ArrayRef<clang::Expr *> Arguments);

private:
  clang::Expr *cast(clang::Expr *E, clang::QualType Type, clang::CastKind Kind);

  clang::Sema &S;
  clang::ASTContext &Context;
  clang::SourceLocation Loc;
};

/// A variable by its canonical declaration, or null for `this`.
using VariableKey = const clang::ValueDecl *;

/// A variable that a clause's item starts from.
struct Mention {
  VariableKey Key;
  ClauseKind In;
  /// The item, if it names the whole variable or a section of it. It is null
  /// for any other part, such as a member.
  Item *Whole;
  /// It is a pointer, and the item has no section.
  bool IsBare = false;
};

class Construct {
public:
  /// Nothing if `Statement` is no draft, or Clang found an error in it.
  static std::optional<Construct> match(clang::Stmt *Statement, clang::Sema &S);

  /// Returns the user's expression that an operand of the draft refers to.
  [[nodiscard]] clang::Expr *written(Operand Index) const;
  /// Adds an expression for `written` to return, and gives its operand.
  Operand addWritten(clang::Expr *E);
  /// What the directive applies to, or null.
  [[nodiscard]] clang::Stmt *statement() const;
  void setStatement(clang::Stmt *Statement);

  /// Adds an operand to the marker.
  Operand add(clang::Expr *Value);
  [[nodiscard]] clang::Expr *added(Operand Index) const {
    return Operands[Index];
  }
  /// Replaces the draft with the marker for `D`.
  void finish();
  /// Replaces the draft with nothing.
  void drop();

  clang::Sema &S;
  clang::VarDecl *Handle;
  clang::SourceLocation Loc;
  ExprBuilder Build;
  /// It starts as the draft's directive, and the steps turn it into the
  /// marker's.
  Directive D;
  std::vector<Mention> Mentions;

private:
  Construct(clang::Sema &S, clang::CompoundStmt *Block, clang::VarDecl *Handle,
            clang::CallExpr *Draft, Directive D);

  clang::CompoundStmt *Block;
  clang::CallExpr *Draft;
  llvm::SmallVector<clang::Expr *, 0> Added;
  llvm::SmallVector<clang::Expr *> Operands;
};

} // namespace gangway

#endif
