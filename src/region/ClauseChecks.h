/// The checks of a directive's clauses that hold in all languages. Each gives
/// the error's text, or nothing.
#ifndef GANGWAY_REGION_CLAUSECHECKS_H
#define GANGWAY_REGION_CLAUSECHECKS_H

#include "region/Directive.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace gangway {

/// NVIDIA's directive for comparing the GPU's results with the host's. It acts
/// only under a flag that has no effect here.
constexpr llvm::StringLiteral IdleDirective = "compare";

/// Sets a modifier, such as `zero`, in a clause that is spelled `Name`.
std::string applyModifier(Clause &C, llvm::StringRef Name, DirectiveKind On,
                          llvm::StringRef Word);

/// Some directives do nothing without a variable, or with only an `if`.
std::string checkRequiredClauses(DirectiveKind Kind, bool HasItems,
                                 bool HasMoreThanIf);

/// A reduction makes its own private copy, and NVIDIA's compilers let `private`
/// name the variable too. Removes such items, so that the reduction holds.
/// `ItemsOf` gives a clause's list, and `KindOf` its kind.
template <class ClauseList, class Items, class Kind>
void dropReducedPrivates(ClauseList &Clauses, Items ItemsOf, Kind KindOf) {
  llvm::StringSet<> Reduced;
  for (auto &C : Clauses)
    if (KindOf(C) == ClauseKind::Reduction)
      for (const auto &Each : ItemsOf(C))
        Reduced.insert(Each.Text);
  for (auto &C : Clauses)
    if (KindOf(C) == ClauseKind::Private)
      llvm::erase_if(ItemsOf(C), [&](const auto &Each) {
        return Reduced.contains(Each.Text);
      });
  llvm::erase_if(Clauses, [&](auto &C) {
    return KindOf(C) == ClauseKind::Private && ItemsOf(C).empty();
  });
}

/// A variable can have only one private copy for each directive.
class PrivateOnce {
public:
  std::string add(const Clause &C, llvm::StringRef Item);

private:
  llvm::StringMap<const Clause *> Seen;
};

} // namespace gangway

#endif
