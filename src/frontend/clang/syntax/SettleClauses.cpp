#include "frontend/clang/syntax/ParsedDirective.h"

#include "region/ClauseChecks.h"

using namespace clang;

namespace gangway {
namespace {

void takeBinding(ParsedDirective &D) {
  const Audience Chosen = chosenAudience(D.NamesNvidia);
  for (const ParsedClause &C : D.Clauses)
    if (!C.Bound.empty() &&
        (C.For == Chosen || (C.For == Audience::Default && D.Bound.empty())))
      D.Bound = C.Bound;
  llvm::erase_if(D.Clauses,
                 [](const ParsedClause &C) { return !C.Bound.empty(); });
}

void mergeWaits(ParsedDirective &D) {
  std::vector<ParsedClause> Kept;
  for (const ParsedClause &C : D.Clauses) {
    const auto First = llvm::find_if(Kept, [](const Clause &Earlier) {
      return Earlier.Kind == ClauseKind::Wait && !Earlier.NamesDevice;
    });
    if (C.Kind != ClauseKind::Wait || C.NamesDevice || First == Kept.end())
      Kept.push_back(C);
    else if (C.Arguments.empty() || First->Arguments.empty())
      First->Arguments.clear();
    else
      llvm::append_range(First->Arguments, C.Arguments);
  }
  D.Clauses = std::move(Kept);
}

bool checkPair(const ParsedClause &Earlier, const ParsedClause &Later,
               DirectiveKind On, Reporter &Report) {
  if (Earlier.Kind == Later.Kind && Later.Items.empty() &&
      Later.Kind != ClauseKind::Wait)
    return Report.error(Later.Loc,
                        "'" + Later.Name + "' is given twice; remove one");
  if (Earlier.Kind != Later.Kind && areExclusive(Earlier.Kind, Later.Kind, On))
    return Report.error(Later.Loc,
                        "'" + spelling(Later.Kind) + "' conflicts with '" +
                            spelling(Earlier.Kind) + "'; remove one");
  return true;
}

bool checkPrivateOnce(const ParsedDirective &D, Reporter &Report) {
  PrivateOnce Seen;
  for (const ParsedClause &C : D.Clauses)
    for (const Item &I : C.Items)
      if (const std::string Fault = Seen.add(C, I.Text); !Fault.empty())
        return Report.error(C.Loc, Fault);
  return true;
}

void dropRepeatedPrivates(ParsedDirective &D) {
  llvm::StringSet<> Seen;
  llvm::erase_if(D.Clauses, [&](ParsedClause &C) {
    if (C.Kind < ClauseKind::Private || C.Kind > ClauseKind::Reduction)
      return false;
    llvm::erase_if(C.Items,
                   [&](const Item &I) { return !Seen.insert(I.Text).second; });
    return C.Items.empty();
  });
}

bool checkRequired(const ParsedDirective &D, Reporter &Report) {
  const std::string Fault = checkRequiredClauses(
      D.Kind,
      llvm::any_of(D.Clauses, [](const Clause &C) { return !C.Items.empty(); }),
      llvm::any_of(D.Clauses,
                   [](const Clause &C) { return C.Kind != ClauseKind::If; }));
  return Fault.empty() || Report.error(D.Loc, Fault);
}

} // namespace

bool settleClauses(ParsedDirective &D, Reporter &Report) {
  takeBinding(D);
  selectClauses(D.Clauses, D.Kind, chosenAudience(D.NamesNvidia),
                [](const ParsedClause &C) { return std::pair(C.Kind, C.For); });
  mergeWaits(D);
  // nvc takes `seq independent`, and runs the loop in order.
  if (llvm::is_contained(llvm::map_range(D.Clauses, std::mem_fn(&Clause::Kind)),
                         ClauseKind::Seq))
    llvm::erase_if(D.Clauses, [](const Clause &C) {
      return C.Kind == ClauseKind::Independent;
    });
  for (size_t Later = 0; Later < D.Clauses.size(); ++Later)
    for (size_t Earlier = 0; Earlier < Later; ++Earlier)
      if (!checkPair(D.Clauses[Earlier], D.Clauses[Later], D.Kind, Report))
        return false;
  dropReducedPrivates(D.Clauses, std::mem_fn(&Clause::Items),
                      std::mem_fn(&Clause::Kind));
  if (!checkPrivateOnce(D, Report))
    return false;
  dropRepeatedPrivates(D);
  return checkRequired(D, Report);
}

} // namespace gangway
