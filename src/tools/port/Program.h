/// The outlines of all of a program's files, joined.
#ifndef GANGWAY_TOOLS_PORT_PROGRAM_H
#define GANGWAY_TOOLS_PORT_PROGRAM_H

#include "outline/Outline.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>
#include <optional>
#include <set>

namespace gangway::port {

using outline::Kind;
using outline::Node;
using outline::Variable;

struct CallSite {
  const Node *Statement;
  const Node *Call;
};

struct Function : outline::Function {
  const outline::Unit *Unit = nullptr;
  /// The calls that may reach it, also through a pointer.
  std::vector<CallSite> Callers;
  bool IsAddressTaken = false;
  /// A library has its address, and may call it at any time.
  bool IsCallback = false;
  /// It calls itself, or is called by one that does.
  bool IsUnderRecursion = false;
  /// Its lines are compiled more than once, as a template's are.
  bool IsShared = false;

  [[nodiscard]] bool isFortran() const { return Unit->IsFortran; }
  /// Whether a `routine` directive has a place.
  [[nodiscard]] bool hasPrototype() const {
    return std::ranges::count(Unit->Prototypes, Id, &outline::Prototype::Id) !=
           0;
  }
};

/// Looks through parentheses, and through an argument's keyword.
const Node &bare(const Node &Expression);
bool isLoop(const Node &Statement);
const Node &bodyOf(const Node &Loop);
/// The statements of a loop's body, without those that do nothing.
std::vector<const Node *> statementsOf(const Node &Body);
/// The assignment that starts a `Loop`.
const Node &startOf(const Node &Loop);
const Node &indexOf(const Node &Loop);
/// Visits `Statement` and those in it, in the order of the source.
void forEachStatement(const Node &Statement,
                      llvm::function_ref<void(const Node &)> Visit);
/// Visits an expression's nodes, or those of a statement's own expressions.
void forEachExpression(const Node &N,
                       llvm::function_ref<void(const Node &)> Visit);
/// Visits each node of all expressions in `Outer`, with its own statement.
void forEachNode(
    const Node &Outer,
    llvm::function_ref<void(const Node &Statement, const Node &N)> Visit);

class Program {
public:
  /// Without `NamesVectors`, each `std::vector` is opaque.
  Program(std::deque<outline::Unit> Outlines, bool NamesVectors);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  [[nodiscard]] const Variable &variable(const Node &Use) const {
    return Variables.at(Use.Id);
  }
  /// Null for a procedure.
  [[nodiscard]] const Variable *parameter(const Function &F, size_t N) const;
  /// Null if it is left out.
  [[nodiscard]] const Node *argumentFor(const Node &Call, const Function &F,
                                        const Variable &Parameter) const;
  /// What `V` is called in `F` at a line, if it can be named there.
  [[nodiscard]] std::optional<std::string>
  nameOf(const Variable &V, const Function &F, unsigned Line) const;
  [[nodiscard]] static bool knowsMacro(const Function &F, llvm::StringRef Name);

  /// Null for a library's function, and if there may be several.
  [[nodiscard]] const Function *calleeOf(const Node &Call) const;
  [[nodiscard]] std::vector<const Function *>
  possibleCallees(const Node &Call) const;

  [[nodiscard]] const Function &functionOf(const Node &Statement) const {
    return *Places.at(&Statement).In;
  }
  /// Null for a function's body.
  [[nodiscard]] const Node *parentOf(const Node &Statement) const {
    return Places.at(&Statement).Parent;
  }
  /// Rises through each function.
  [[nodiscard]] unsigned orderOf(const Node &Statement) const {
    return Places.at(&Statement).First;
  }
  [[nodiscard]] bool contains(const Node &Outer, const Node &Inner) const;
  /// The innermost statement on a line, or null.
  [[nodiscard]] const Node *statementAt(llvm::StringRef File,
                                        unsigned Line) const;

  /// The label that a jump goes to, or the construct that it leaves or
  /// repeats. The function's body, if it returns or may go anywhere.
  [[nodiscard]] const Node &targetOf(const Node &Jump) const;
  /// The jumps in `Statement` that go on elsewhere than at its end.
  [[nodiscard]] std::vector<const Node *> jumpsOutOf(const Node &S) const;
  /// Whether the statement is a label that something jumps to.
  [[nodiscard]] bool isEntered(const Node &Statement) const;

  /// Callees come before their callers.
  std::vector<const Function *> BottomUp;
  std::deque<outline::Unit> Units;

private:
  struct Place {
    const Function *In;
    const Node *Parent;
    unsigned First;
    unsigned Last;
  };

  void addVariables();
  void number(const Function &F, const Node &Statement, const Node *Parent);
  void findCallers();
  void sort(Function &F, std::vector<Function *> &Stack);

  llvm::StringMap<Variable> Variables;
  std::map<std::string, Function> Functions;
  std::multimap<std::string, std::string> Methods;
  llvm::DenseMap<const Node *, Place> Places;
  std::map<std::pair<const Function *, std::string>, const Node *> Labels;
  std::map<std::pair<const Function *, std::string>, const Node *> Gotos;
  llvm::DenseMap<const Function *, bool> IsSorted;
};

/// The functions that a statement calls, and all that those do.
std::set<const Function *> functionsUnder(const Program &P,
                                          const Node &Statement);
/// Whether the statement or one of those functions has a call that `Matches`.
bool mayCall(const Program &P, const Node &Statement,
             llvm::function_ref<bool(const Node &)> Matches);

} // namespace gangway::port

#endif
