#include "tools/port/Requests.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// Whether the statement's own expressions call MPI by a name that starts so.
bool calls(const Node &Statement, StringRef Prefix) {
  bool Found = false;
  forEachExpression(Statement, [&](const Node &N) {
    Found |= StringRef(mpiNameOf(N)).starts_with(Prefix);
  });
  return Found;
}

/// With those of all the functions that it calls.
std::set<const Node *> statementsUnder(const Program &P, const Node &Outer) {
  std::set<const Node *> All;
  const auto Add = [&](const Node &S) { All.insert(&S); };
  forEachStatement(Outer, Add);
  for (const Function *Callee : functionsUnder(P, Outer))
    forEachStatement(Callee->Body, Add);
  return All;
}

} // namespace

bool makesRequest(const Use &U) {
  return U.Call && !U.Callee && mpiNameOf(*U.Call).ends_with("_init");
}

bool widenForRequests(const Effects &E, const Path &Array, const Node &Block,
                      ArrayRef<Node> &Span) {
  std::set<const Node *> Outside;
  for (const Function *F : E.P.BottomUp)
    forEachStatement(F->Body, [&](const Node &S) {
      for (const Use &Each : E.own(S))
        if (makesRequest(Each) && E.familyOf(Each.To) == E.familyOf(Array))
          Outside.insert(&S);
    });
  if (Outside.empty())
    return true;
  if (Block.What != Kind::Block)
    return false;
  for (const Node &Later : ArrayRef(Span.end(), ArrayRef(Block.Parts).end()))
    if (any_of(statementsUnder(E.P, Later), [](const Node *S) {
          return calls(*S, "start") || calls(*S, "wait") || calls(*S, "test");
        }))
      Span = {Span.begin(), &Later + 1};
  for (const Function *F : E.P.BottomUp)
    forEachStatement(F->Body, [&](const Node &S) {
      if (calls(S, "start"))
        Outside.insert(&S);
    });
  for (const Node &Each : Span)
    for (const Node *S : statementsUnder(E.P, Each))
      Outside.erase(S);
  return Outside.empty();
}

} // namespace gangway::port
