#include "frontend/flang/source/Clauses.h"

#include "frontend/flang/Unit.h"
#include "openacc.h"
#include "region/ClauseChecks.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gangway::fortran {
namespace {

using K = ClauseKind;

void selectDeviceType(WrittenDirective &D) {
  std::vector<std::pair<WrittenClause, Audience>> All;
  bool NamesNvidia = false;
  for (const auto [N, C] : enumerate(D.Clauses)) {
    const Audience For = audienceAfter(ArrayRef(D.Clauses).take_front(N + 1));
    NamesNvidia |= For == Audience::Nvidia;
    if (C.Head.Kind != K::DeviceType)
      All.emplace_back(C, C.Objects.empty() ? For : Audience::Default);
  }
  selectClauses(All, D.Kind, chosenAudience(NamesNvidia), [](const auto &Each) {
    return std::pair(Each.first.Head.Kind, Each.second);
  });
  D.Clauses.clear();
  append_range(D.Clauses, make_first_range(All));
}

bool checkPair(Unit &U, const WrittenClause &Earlier,
               const WrittenClause &Later, DirectiveKind On) {
  const ClauseKind Kind = Later.Head.Kind;
  if (Earlier.Head.Kind != Kind) {
    if (!areExclusive(Earlier.Head.Kind, Kind, On))
      return true;
    U.error(Later.Place, "'" + Later.Place + "' cannot be combined with '" +
                             Earlier.Place + "'");
    return false;
  }
  if (!Later.Objects.empty() ||
      is_contained({K::Wait, K::DeviceType, K::Finalize, K::IfPresent}, Kind))
    return true;
  U.error(Later.Place, "'" + Later.Place + "' may appear only once");
  return false;
}

} // namespace

Audience audienceAfter(ArrayRef<WrittenClause> Clauses) {
  Audience For = Audience::Default;
  for (const WrittenClause &C : Clauses)
    if (C.Head.Kind == K::DeviceType) {
      For = Audience::Other;
      for (const int64_t Type : C.Devices)
        For = std::max(For, audienceOf(Type));
    }
  return For;
}

bool checkClauses(Unit &U, WrittenDirective &D) {
  using enum DirectiveKind;
  if (!controlsDevices(D.Kind))
    selectDeviceType(D);
  const auto Passes = [&](StringRef Place, const std::string &Fault) {
    if (!Fault.empty())
      U.error(Place, Fault);
    return Fault.empty();
  };
  const auto HasItems = [](const WrittenClause &C) {
    return !C.Objects.empty();
  };
  const auto IsNotIf = [](const WrittenClause &C) {
    return C.Head.Kind != K::If;
  };
  if (!Passes(D.Place, checkRequiredClauses(D.Kind, any_of(D.Clauses, HasItems),
                                            any_of(D.Clauses, IsNotIf))))
    return false;
  dropReducedPrivates(D.Clauses, std::mem_fn(&WrittenClause::Objects),
                      [](const WrittenClause &C) { return C.Head.Kind; });
  PrivateOnce Copies;
  for (const WrittenClause &C : D.Clauses) {
    for (const WrittenObject &Object : C.Objects)
      if (!Passes(C.Place, Copies.add(C.Head, Object.Text)))
        return false;
    if (C.Head.Kind == K::NumGangs && C.Arguments.size() > 3) {
      U.error(C.Arguments[3], "'num_gangs' takes at most three values");
      return false;
    }
    if ((C.Devices.size() > 1 && D.Kind == Set) ||
        is_contained(C.Devices, acc_device_none)) {
      U.error(C.Place, "give one of the types nvidia, multicore, host, "
                       "emulated and default");
      return false;
    }
  }
  for (const auto [N, Later] : enumerate(D.Clauses))
    for (const WrittenClause &Earlier : ArrayRef(D.Clauses).take_front(N))
      if (!checkPair(U, Earlier, Later, D.Kind))
        return false;
  return true;
}

} // namespace gangway::fortran
