/// Describes the user's C and C++ for `gangway port`.
#ifndef GANGWAY_FRONTEND_CLANG_OUTLINE_OUTLINER_H
#define GANGWAY_FRONTEND_CLANG_OUTLINE_OUTLINER_H

#include "outline/Outline.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace gangway {

/// Writes the file's outline to `Folder` once it is parsed.
std::unique_ptr<clang::ASTConsumer> createOutliner(clang::Preprocessor &PP,
                                                   llvm::StringRef Folder);

/// The type of the elements, if `T` is a `std::vector` of data that leads
/// nowhere else. Otherwise it is null.
clang::QualType elementOfVector(clang::QualType T);
/// The pointer type that a vector's iterator stands for, or else null.
clang::QualType pointerOfIterator(clang::QualType T);

class Outliner {
public:
  using Node = outline::Node;

  Outliner(clang::ASTContext &Context, clang::Preprocessor &PP)
      : Context(Context), Sources(Context.getSourceManager()), PP(PP) {}

  outline::Unit run();

private:
  // Declarations.cpp
  void addFunction(const clang::FunctionDecl &F);
  [[nodiscard]] bool isUsers(const clang::Decl &D) const;
  [[nodiscard]] std::string fileOf(clang::SourceLocation Place) const;
  [[nodiscard]] std::string idOf(const clang::NamedDecl &D) const;
  /// These describe a variable at its first use, and give its id.
  std::string addVariable(const clang::ValueDecl &D);
  std::string addThis();
  /// Gives nothing unless `E` builds a struct of the user's.
  std::optional<Node> addTemporary(const clang::Expr &E);
  void describeType(clang::QualType T, outline::Variable &V);

  // Statements.cpp
  Node statement(const clang::Stmt *S);
  void appendStatement(const clang::Stmt *S, Node &Block);
  /// Adds the destructors of a block's locals, as a statement at its closing
  /// brace.
  void appendDestructors(const clang::CompoundStmt &Braces, Node &Block);
  Node unplacedStatement(const clang::Stmt &S);
  Node loop(const clang::ForStmt &For);
  void appendDeclaration(const clang::VarDecl &V, Node &To);
  void appendStart(const std::string &Id, const clang::Expr *First, Node &To);
  void place(const clang::Stmt &S, Node &N) const;

  // Expressions.cpp
  Node expression(const clang::Expr *E);
  Node bareExpression(const clang::Expr &E);
  Node other(const clang::Stmt &S);
  Node unary(const clang::UnaryOperator &E);
  Node call(const clang::CallExpr &E);
  std::optional<Node> vectorMethod(const clang::CXXMemberCallExpr &E);
  Node iteratorOperator(const clang::CXXOperatorCallExpr &E);
  Node call(const clang::FunctionDecl *Callee,
            llvm::ArrayRef<const clang::Expr *> Arguments,
            const clang::Expr *Object);
  [[nodiscard]] std::string textOf(const clang::Expr &E) const;

  clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  clang::Preprocessor &PP;
  outline::Unit Result;
  llvm::StringSet<> Described;
  const clang::FunctionDecl *Current = nullptr;
  /// The last line of the innermost block.
  unsigned BlockEnd = 0;
  /// The statement whose expression is being described, if it is only that.
  Node *OpenStatement = nullptr;
  /// A local reference is described as what it is bound to.
  llvm::DenseMap<const clang::Decl *, Node> References;
};

} // namespace gangway

#endif
