/// The lines that a port adds, and the files and the diff that they make.
#ifndef GANGWAY_TOOLS_PORT_PATCH_H
#define GANGWAY_TOOLS_PORT_PATCH_H

#include "tools/port/Sources.h"

namespace gangway::port {

/// Where a line goes, from the first before a statement to the last after it.
enum class Slot : uint8_t {
  Enter,
  Before,
  Comment,
  Construct,
  EndConstruct,
  After,
  Exit,
};

class Directive {
public:
  /// Adds an item to a clause, or a clause with none.
  Directive &add(const std::string &Clause, const std::string &Item = "");
  [[nodiscard]] std::string text() const;

private:
  std::vector<std::pair<std::string, std::vector<std::string>>> Clauses;
};

struct Anchor {
  const Node *Statement;
  Slot Where;
  /// The directive's name and any `if` clause, or a comment's text.
  std::string Name;
  std::string Condition = {};
  /// Of a data region: how many statements it spans, so that regions nest.
  size_t Span = 0;

  auto operator<=>(const Anchor &) const = default;
};

/// What a line of a patched file is, in terms of the original.
struct Origin {
  /// The line itself, or the one that it was added before.
  unsigned Line = 0;
  /// The statement that an added line belongs to, or null.
  const Node *Statement = nullptr;
  bool IsAdded = false;
};

struct PatchedFile {
  std::vector<std::string> Lines;
  std::vector<Origin> Origins;
};

class Patch {
public:
  Patch(const Program &P, const Sources &Text) : P(&P), Text(&Text) {}

  Directive &at(const Anchor &Place) { return Added[Place]; }
  [[nodiscard]] bool has(const Node &Statement, Slot Where) const;
  /// Whether all the places that need it can be changed.
  bool addRoutine(const Function &F, const std::string &Level);
  bool addDeclare(const Variable &Global);

  /// Makes one `kernels` construct of two around neighbouring statements, if
  /// their clauses are the same and no other line stands between them.
  void joinKernels(const Node &First, const Node &Second);

  /// By the files' paths in the copy.
  [[nodiscard]] std::map<std::string, PatchedFile> files() const;
  /// In the unified format, for `patch -p1` or `git apply`.
  [[nodiscard]] std::string diff() const;

private:
  struct Standalone {
    std::string File;
    /// It goes before this line, and is indented as `Model` is.
    unsigned Line;
    unsigned Model;
    std::string Text;
    bool IsFortran;
    bool IsFixedForm;

    auto operator<=>(const Standalone &) const = default;
  };

  const Program *P;
  const Sources *Text;
  std::map<Anchor, Directive> Added;
  std::vector<Standalone> Declarations;
};

} // namespace gangway::port

#endif
