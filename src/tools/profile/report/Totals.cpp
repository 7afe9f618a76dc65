#include "tools/profile/report/Totals.h"

#include <cmath>
#include <deque>

using namespace llvm;

namespace gangway::profile {
namespace {

/// A deque never holds two copies as it grows.
using Intervals = std::deque<std::pair<Number, Number>>;

/// Leaves them in order, and apart. Gives their length.
double unite(Intervals &List) {
  std::ranges::sort(List);
  size_t Kept = 0;
  for (const auto &[Start, End] : List)
    if (Kept != 0 && Start <= List[Kept - 1].second)
      List[Kept - 1].second = std::max(List[Kept - 1].second, End);
    else
      List[Kept++] = {Start, End};
  List.resize(Kept);
  double Length = 0;
  for (const auto &[Start, End] : List)
    Length += double(End - Start);
  return Length;
}

/// Of two united lists.
double lengthInBoth(const Intervals &A, const Intervals &B) {
  double Length = 0;
  for (size_t I = 0, J = 0; I < A.size() && J < B.size();) {
    Length += double(std::max<Number>(std::min(A[I].second, B[J].second) -
                                          std::max(A[I].first, B[J].first),
                                      0));
    ++(A[I].second < B[J].second ? I : J);
  }
  return Length;
}

void describeSpread(std::deque<Number> &Times, SiteTotal &To) {
  if (Times.empty())
    return;
  const auto Middle = Times.begin() + Number(Times.size() / 2);
  std::ranges::nth_element(Times, Middle);
  To.Median = double(*Middle);
  if (Times.size() % 2 == 0)
    To.Median =
        (To.Median + double(*std::max_element(Times.begin(), Middle))) / 2;
  To.Least = double(std::ranges::min(Times));
  To.Most = double(std::ranges::max(Times));
  double Squares = 0;
  for (const Number Time : Times)
    Squares += std::pow(double(Time) - To.average(), 2);
  To.Deviation = To.Count > 1 ? std::sqrt(Squares / (To.Count - 1)) : 0;
}

bool startsMpi(const Site &S) {
  return StringRef(S.Name).starts_with("MPI_Init");
}
bool endsMpi(const Site &S) { return S.Name == "MPI_Finalize"; }

void addTrack(const Profile &P, size_t Index, Totals &T) {
  const Track &Own = P.Tracks[Index];
  const Sum &Part = T.Tracks[Index];
  const Site &S = P.Sites[Own.Site];
  SiteTotal &Whole = T.Sites[Own.Site];
  if (Own.WasSwapped) {
    Whole.Swaps += Part.Count;
    return;
  }
  Whole.add(Part);
  Whole.Pinned += Own.IsPinned ? Part.Count : 0;
  Whole.Sliced += Own.IsSlice ? Part.Count : 0;
  Whole.OfJoinedRows += Own.JoinsRows ? Part.Count : 0;
  Whole.FollowedAtOnce += Own.FollowsAtOnce ? Part.Count : 0;
  if (Whole.Heaviest == None || Part.Time > T.Tracks[Whole.Heaviest].Time)
    Whole.Heaviest = Number(Index);
  RankTotal &R = T.Ranks[P.Rows[Own.Row].Rank];
  if (S.What == Kind::Kernel) {
    T.Kernels.add(Part);
    R.Kernels += Part.Time;
  } else if (isTransfer(S.What)) {
    T.Transfers.add(Part);
    R.Transfers += Part.Time;
  } else if (S.What == Kind::Mpi && !startsMpi(S) && !endsMpi(S)) {
    R.Communication += Part.Time;
  }
}

} // namespace

Expected<Totals> addUp(ProfileReader &File) {
  const Profile &P = File.Contents;
  Totals T;
  T.Tracks.resize(P.Tracks.size());
  T.Sites.resize(P.Sites.size());
  T.Ranks.resize(P.Ranks.size());
  std::vector<std::deque<Number>> Times(P.Sites.size());
  std::map<Number, std::array<Intervals, 2>> KernelsAndCopies;
  std::vector<Intervals> Openings(P.Ranks.size());
  std::vector<Rank> Working = P.Ranks;
  if (Error Failure = File.forEachEvent([&](const Event &E) {
        const Track &Own = P.Tracks[E.Track];
        const Site &S = P.Sites[Own.Site];
        const Row &R = P.Rows[Own.Row];
        const bool Continues = Own.Continues && !Times[Own.Site].empty();
        T.Tracks[E.Track].add({Continues ? 0.0 : 1.0, double(E.End - E.Start),
                               double(E.Bytes), E.Flops});
        if (Continues)
          Times[Own.Site].back() += E.End - E.Start;
        else if (!Own.WasSwapped)
          Times[Own.Site].push_back(E.End - E.Start);
        if (isOnDevice(S.What))
          KernelsAndCopies[R.Unit][isTransfer(S.What)].emplace_back(E.Start,
                                                                    E.End);
        else if (S.What == Kind::Init)
          Openings[R.Rank].emplace_back(E.Start, E.End);
        else if (S.What == Kind::Mpi && startsMpi(S))
          Working[R.Rank].Start = E.End;
        else if (S.What == Kind::Mpi && endsMpi(S))
          Working[R.Rank].End = E.Start;
      }))
    return Failure;

  for (size_t Index = 0; Index < P.Tracks.size(); ++Index)
    addTrack(P, Index, T);
  for (auto [Own, Total] : zip(Times, T.Sites))
    describeSpread(Own, Total);
  for (auto &[Unit, Lists] : KernelsAndCopies) {
    unite(Lists[0]);
    T.Copying += unite(Lists[1]);
    T.Overlapped += lengthInBoth(Lists[0], Lists[1]);
  }
  for (auto [Whole, Part, Opening, Total] :
       zip(P.Ranks, Working, Openings, T.Ranks)) {
    T.Wall = std::max(T.Wall, double(Whole.End));
    Total.Span = double(Part.End - Part.Start);
    unite(Opening);
    Total.Computation =
        std::max(0.0, Total.Span - Total.Communication -
                          lengthInBoth(Opening, {{Part.Start, Part.End}}));
  }
  return T;
}

std::vector<size_t> sitesByTime(const Profile &P, const Totals &T,
                                function_ref<bool(Kind)> IsWanted) {
  std::vector<size_t> Found;
  for (size_t Index = 0; Index < P.Sites.size(); ++Index)
    if (IsWanted(P.Sites[Index].What) && T.Sites[Index].Count != 0)
      Found.push_back(Index);
  llvm::sort(Found, [&](size_t A, size_t B) {
    return T.Sites[A].Time > T.Sites[B].Time;
  });
  return Found;
}

} // namespace gangway::profile
