#include "tools/profile/record/Merge.h"

#include "tools/profile/file/ProfileFile.h"
#include "tools/profile/record/Sources.h"
#include "tools/profile/record/Stacks.h"
#include "tools/profile/record/Tracks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gangway::profile {
namespace {

/// A process, and the run that it belongs to.
struct Member {
  const Process *Files;
  const Run *Owner;
  Number Rank;

  [[nodiscard]] const Fields &facts() const { return Files->Notes.front(); }
};

/// Where `gangway profile` starts the launcher itself, the ranks are told apart
/// by their own word, and the launcher's processes are left out.
std::vector<Member> findMembers(ArrayRef<Run> Runs) {
  std::vector<Member> All;
  for (const Run &R : Runs)
    for (const Process &P : R.Processes)
      All.push_back({&P, &R, P.Notes.front().number("rank")});
  if (any_of(All, [](const Member &M) { return M.Rank != None; }))
    erase_if(All, [](const Member &M) { return M.Rank == None; });
  for (Member &M : All)
    M.Rank = std::max<Number>(M.Rank, 0);
  sort(All, [](const Member &A, const Member &B) {
    return std::pair(A.Rank, A.facts().number("date")) <
           std::pair(B.Rank, B.facts().number("date"));
  });
  return All;
}

class Merger {
public:
  Merger(ArrayRef<Member> Members, raw_fd_ostream &Out)
      : Members(Members), Writer(Out) {
    for (const Member &M : Members)
      Origin = std::min(Origin, M.facts().number("date"));
  }

  void run() {
    Result.Command = Members.front().Owner->Start.text("command");
    TrackBuilder Tracks(Result);
    std::vector<const Process *> Processes;
    for (const Member &M : Members) {
      addRank(M);
      addEvents(M, Tracks.add(*M.Files, Number(Result.Ranks.size()) - 1));
      addProblems(M);
      Processes.push_back(M.Files);
    }
    addStacks(Processes, Result);
    addSources(Processes, Result);
    Writer.finish(Result);
  }

private:
  /// Machines share only the date, so times are moved to that.
  [[nodiscard]] Number timeOf(const Member &M, Number OwnTime) const {
    return std::max<Number>(OwnTime - M.facts().number("start") +
                                M.facts().number("date") - Origin,
                            0);
  }

  void addRank(const Member &M) {
    if (!Result.Ranks.empty() && Result.Ranks.back().Id == M.Rank)
      return;
    const Fields &End = M.Owner->End;
    const Number Start = timeOf(M, M.facts().number("start"));
    Result.Ranks.push_back({M.Rank, Start,
                            std::max(Start, End.number("date") - Origin),
                            End.Values.empty() ? "killed, with its profiler"
                                               : End.text("ending")});
  }

  /// What had not ended lasts until the rank's end.
  void addEvents(const Member &M, const std::map<uint32_t, uint32_t> &Tracks) {
    const Number Shift = timeOf(M, M.facts().number("start"));
    const Number OwnStart = M.facts().number("start");
    Number &LastTime = Result.Ranks.back().End;
    std::vector<Event> Open;
    M.Files->forEachChunk([&](const Chunk &C) {
      if (C.What != ChunkKind::Events && C.What != ChunkKind::OpenEvents)
        return;
      for (Event E : ArrayRef(reinterpret_cast<const Event *>(C.Data),
                              C.Used / sizeof(Event))) {
        const auto Track = Tracks.find(E.Track);
        if (Track == Tracks.end() || E.Start < OwnStart)
          continue;
        E.Track = Track->second;
        E.End = std::max(E.End, E.Start) - OwnStart + Shift;
        E.Start += Shift - OwnStart;
        LastTime = std::max(LastTime, E.End);
        if (C.What == ChunkKind::Events)
          Writer.add(E);
        else
          Open.push_back(E);
      }
    });
    for (const Event &E : reverse(Open))
      Writer.add({E.Start, LastTime, 0, 0, E.Track});
  }

  void addProblems(const Member &M) {
    const std::string Who =
        Members.back().Rank == 0 ? "" : "rank " + itostr(M.Rank) + ": ";
    for (const Fields &Note : M.Files->Notes)
      if (Note.text("note") == "error")
        Result.Problems.push_back(
            Who + StringRef(Note.text("text")).split('\n').first.str());
      else if (Note.text("note") == "lost")
        Result.Problems.push_back(
            Who + "part of the run was not recorded; the disk may be full");
  }

  ArrayRef<Member> Members;
  ProfileWriter Writer;
  Profile Result;
  Number Origin = INT64_MAX;
};

} // namespace

Error mergeParts(const std::string &Output) {
  const std::string Parts = partsOf(Output);
  const std::map<Number, std::string> Folders = findRuns(Parts);
  std::vector<Run> Runs;
  Runs.reserve(Folders.size());
  for (const auto &[Rank, Folder] : Folders)
    Runs.push_back(readRun(Rank, Folder));
  const std::vector<Member> Members = findMembers(Runs);

  // A reader never sees half a profile.
  const std::string Draft = Parts + "/draft";
  if (!Members.empty()) {
    if (Error Failure = writeFile(Draft, [&](raw_fd_ostream &Out) {
          Merger(Members, Out).run();
          return Error::success();
        })) {
      std::ignore = sys::fs::remove(Draft);
      return createStringError(
          toString(std::move(Failure)) +
          "\nnote: the records are kept; 'gangway report " + Output +
          "' makes the profile from them");
    }
    if (const std::error_code Why = sys::fs::rename(Draft, Output))
      return cannot("write", Output, Why);
  }
  for (const auto &[Rank, Folder] : Folders)
    removeRun(Folder);
  std::ignore = sys::fs::remove(Parts + "/" + MergeLock);
  std::ignore = sys::fs::remove(Parts);
  if (Members.empty())
    return createStringError(
        "nothing was recorded; a program that is linked with -static or is "
        "set-user-ID cannot be profiled");
  return Error::success();
}

} // namespace gangway::profile
