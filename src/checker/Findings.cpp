#include "checker/Findings.h"

#include "support/Dialects.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>

namespace gangway::checker {
namespace {

using Line = std::pair<std::string, uint32_t>;

struct Journal {
  std::string Folder;
  std::vector<Line> Places{Line()};
  std::map<Line, PlaceId> Ids;
  std::set<std::tuple<Mistake, PlaceId, std::string>> Causes;
  std::set<std::string> Said;
  Dialects Directives;
  bool HasStopped = false;
};

Journal &journal() { return lasting<Journal>(); }

std::string lineFor(PlaceId Where, const char *Level, const std::string &Text) {
  const auto &[File, Number] = journal().Places[Where];
  return (Where ? format("%s:%u", File.c_str(), Number) : "gangway") + ": " +
         Level + ": " + Text + "\n";
}

const char *levelOf(const Finding &F) {
  return F.IsError ? "error" : "warning";
}

Note inUsersDialect(const Finding &F, const Note &N) {
  const PlaceId Where = N.Where ? N.Where : F.Where;
  const auto &[File, Number] = journal().Places[Where];
  return {Where,
          respellAdvice(N.Text, journal().Directives.near(File, Number))};
}

/// False if this process, or another rank, has kept the same.
bool keep(const Finding &F) {
  const std::string Headline = lineFor(F.Where, levelOf(F), F.Text);
  if (!journal().Said.insert(Headline).second)
    return false;
  const std::string Path = format("%s/%zx", journal().Folder.c_str(),
                                  std::hash<std::string>()(Headline));
  FILE *Out = std::fopen(Path.c_str(), "wxe");
  // A rank on another machine has no such folder, and still prints.
  if (!Out)
    return errno != EEXIST;
  const auto Put = [&](PlaceId Where, const std::string &Text) {
    const auto &[File, Number] = journal().Places[Where];
    std::fprintf(Out, "%s%c%u%c%s%c", File.c_str(), 0, Number, 0, Text.c_str(),
                 0);
  };
  std::fprintf(Out, "%s%c%s%c", levelOf(F), 0, F.Rule, 0);
  Put(F.Where, F.Text);
  for (const Note &N : F.Notes) {
    const auto [Where, Advice] = inUsersDialect(F, N);
    Put(Where, Advice);
  }
  std::fclose(Out);
  return true;
}

} // namespace

PlaceId placeAt(const char *File, uint32_t Number) {
  if (!File || !*File)
    return 0;
  // Flang's directives and its line tables spell a path differently.
  if (std::string_view(File).starts_with("./"))
    File += 2;
  Journal &J = journal();
  const auto [Found, IsNew] =
      J.Ids.try_emplace({File, Number}, J.Places.size());
  if (IsNew)
    J.Places.push_back(Found->first);
  return Found->second;
}

PlaceId internSite(CheckSite &At) {
  if (has(At, abi::InLibrary) && __gw_check_caller)
    return placeOfCaller();
  return At.Id = placeAt(At.File, At.Line);
}

PlaceId placeOfCaller() {
  return __gw_check_caller ? placeOf(*__gw_check_caller) : 0;
}

bool isNewCause(Mistake Kind, PlaceId Cause, const std::string &Variable) {
  return journal().Causes.insert({Kind, Cause, Variable}).second;
}

void report(const Finding &F) {
  if (!keep(F))
    return;
  std::string Text = lineFor(F.Where, levelOf(F), F.Text);
  for (const Note &N : F.Notes) {
    const auto [Where, Advice] = inUsersDialect(F, N);
    Text += lineFor(Where, "note", Advice);
  }
  std::fputs(Text.c_str(), stderr);
}

void reportAndStop(const Finding &F) {
  std::fflush(nullptr);
  report(F);
  journal().HasStopped = true;
  std::_Exit(1);
}

void record(const Finding &F) {
  keep(F);
  journal().HasStopped = true;
}

bool hasStopped() { return journal().HasStopped; }

void announce(const char *Folder) {
  journal().Folder = Folder;
  if (FILE *Mark = std::fopen(
          format("%s/%s", Folder, abi::CheckStartedFile).c_str(), "w"))
    std::fclose(Mark);
}

} // namespace gangway::checker

void __gw_check_dialect(const char *File, uint32_t Line, uint32_t Kind) {
  using namespace gangway::checker;
  const Guard Held(stateMutex());
  const PlaceId Where = placeAt(File, Line);
  journal().Directives.add(journal().Places[Where].first, Line,
                           static_cast<gangway::Dialect>(Kind));
}
