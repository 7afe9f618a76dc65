#include "tools/port/Arms.h"

using namespace llvm;

namespace gangway::port {

bool givesUp(Arm Statements) {
  if (Statements.empty())
    return false;
  const Node &Last = Statements.back();
  if (Last.What == Kind::Block)
    return givesUp(Last.Parts);
  return Last.What == Kind::Return ||
         (Last.What == Kind::Simple && Last.Parts.size() == 1 &&
          Last.Parts[0].What == Kind::Call &&
          is_contained<StringRef>({"exit", "abort", "MPI_Abort", "throw"},
                                  Last.Parts[0].Text));
}

std::optional<std::vector<Arm>> casesOf(const Node &Switch) {
  const auto IsCase = [](const Node &S) {
    return S.What == Kind::Label && S.Text.empty();
  };
  std::vector<Arm> Cases;
  Arm Rest = Switch.Parts[1].Parts;
  if (none_of(Rest, [](const Node &S) { return S.Id == "default"; }))
    return std::nullopt;
  while (!(Rest = Rest.drop_while(IsCase)).empty()) {
    const Arm Own = Cases.emplace_back(Rest.take_until(IsCase));
    Rest = Rest.drop_front(Own.size());
    const Node &End =
        Own.back().What == Kind::Block && !Own.back().Parts.empty()
            ? Own.back().Parts.back()
            : Own.back();
    if (!Rest.empty() && End.What != Kind::Exit && !givesUp(Own))
      return std::nullopt;
  }
  return Cases;
}

} // namespace gangway::port
