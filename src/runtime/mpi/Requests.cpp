#include "runtime/mpi/Requests.h"

#include <atomic>
#include <cstring>
#include <unordered_map>

namespace gangway::runtime::mpi {
namespace {

struct Request {
  std::unique_ptr<StagedCall> Staged;
  Handle Id;
  bool IsPersistent;
  /// It has started, and its data has not been delivered.
  bool IsActive;
  /// Its place among the requests of the call in progress.
  int64_t Position = 0;
};

struct RequestTable {
  std::mutex Mutex;
  /// Calls that finish at once may all get the same handle.
  std::unordered_multimap<Handle, Request> Known;
  std::vector<Request> Freed;
};

RequestTable &requestTable() {
  static auto &Only = *new RequestTable;
  return Only;
}

/// These spare a program with only host buffers the lock.
constinit std::atomic<bool> HasKnown, HasFreed;

void putBack(std::vector<Request> &Requests) {
  const std::lock_guard Guard(requestTable().Mutex);
  for (Request &R : Requests)
    requestTable().Known.emplace(R.Id, std::move(R));
  HasKnown = !requestTable().Known.empty();
}

char requestRole(const Call &C) { return C.has('H') ? 'H' : 'R'; }

int64_t requestCount(const Call &C) { return C.has('n') ? C.count('n') : 1; }

/// Takes the call's staged requests out of the table, in order. Once MPI has
/// freed a handle, another thread may be given the same one.
std::vector<Request> takeRequests(const Call &C) {
  std::vector<Request> Taken;
  if (!HasKnown || !C.word(requestRole(C)))
    return Taken;
  const std::lock_guard Guard(requestTable().Mutex);
  auto &Known = requestTable().Known;
  for (int64_t I = 0; I < requestCount(C); ++I) {
    const auto [First, Last] = Known.equal_range(C.request(requestRole(C), I));
    for (auto It = First; It != Last; ++It)
      Taken.emplace_back(std::move(It->second)).Position = I;
    Known.erase(First, Last);
  }
  HasKnown = !Known.empty();
  return Taken;
}

/// For each request, the place of its status if the call completed it, or -1.
std::vector<int64_t> findCompleted(const Call &C, int Code) {
  std::vector<int64_t> Places(requestCount(C), -1);
  const bool IsMixed = Code == library().ErrorInStatus;
  if (!IsMixed && (Code != Success || (C.has('f') && !C.element('f'))))
    return Places;
  const int64_t First = C.Callee.IsFortran ? 1 : 0;
  if (C.has('i')) {
    if (C.element('i') != Undefined)
      Places[C.element('i') - First] = 0;
  } else if (C.has('o')) {
    for (int64_t I = 0; I < C.element('o'); ++I)
      Places[C.element('I', I) - First] = I;
  } else {
    for (size_t I = 0; I < Places.size(); ++I)
      Places[I] = static_cast<int64_t>(I);
  }
  return Places;
}

int errorIn(const Status &Outcome) {
  int Code = Success;
  std::memcpy(&Code, toPointer(toAddress(&Outcome) + library().ErrorOffset),
              sizeof Code);
  return Code;
}

} // namespace

void keepUntilComplete(Handle Id, std::unique_ptr<StagedCall> Staged,
                       bool IsPersistent) {
  const std::lock_guard Guard(requestTable().Mutex);
  requestTable().Known.emplace(
      Id, Request{std::move(Staged), Id, IsPersistent, !IsPersistent});
  HasKnown = true;
}

int startRequests(Call &C) {
  std::vector<Request> Taken = takeRequests(C);
  if (Taken.empty())
    return C.forward();
  Copies Work;
  for (Request &R : Taken) {
    R.Staged->fetch(Work);
    R.IsActive = true;
  }
  Work.finish();
  const int Code = C.forward();
  // Open MPI may replace a request that is still in use.
  for (Request &R : Taken)
    R.Id = C.request('R', R.Position);
  putBack(Taken);
  return Code;
}

int completeRequests(Call &C) {
  std::vector<Request> Taken = takeRequests(C);
  if (Taken.empty())
    return C.forward();
  const char StatusRole = C.has('Z') ? 'Z' : 'S';
  std::vector<Status> Unasked;
  if (C.ignoresStatus(StatusRole)) {
    Unasked.resize(requestCount(C));
    C.word(StatusRole) = toAddress(Unasked.data());
  }
  const int Code = C.forward();

  const std::vector<int64_t> Places = findCompleted(C, Code);
  Copies Work;
  for (Request &R : Taken) {
    if (!R.IsActive || Places[R.Position] < 0)
      continue;
    const Status Outcome = C.statusAt(StatusRole, Places[R.Position]);
    const int Error = Code == Success ? Success : errorIn(Outcome);
    if (Error == Success)
      R.Staged->deliver(Work, Outcome);
    R.IsActive = Error == library().ErrorPending;
  }
  Work.finish();
  std::erase_if(Taken, [&](const Request &R) {
    return (!R.IsActive && !R.IsPersistent) ||
           C.request(requestRole(C), R.Position) != R.Id;
  });
  putBack(Taken);
  return Code;
}

int freeRequest(Call &C) {
  std::vector<Request> Taken = takeRequests(C);
  if (std::ranges::none_of(Taken, &Request::IsActive))
    return C.forward();
  // Only the request can tell when MPI has done with the copy.
  const std::lock_guard Guard(requestTable().Mutex);
  for (Request &R : Taken)
    requestTable().Freed.push_back(std::move(R));
  HasFreed = true;
  C.setNullRequest('R');
  return C.succeed();
}

void pollFreedRequests() {
  if (!HasFreed)
    return;
  const std::lock_guard Guard(requestTable().Mutex);
  std::erase_if(requestTable().Freed, [](const Request &R) {
    Handle Id = R.Id;
    int IsDone = 0;
    Status Outcome{};
    if (library().Test(&Id, &IsDone, &Outcome) != Success)
      return true;
    if (!IsDone)
      return false;
    Copies Work;
    R.Staged->deliver(Work, Outcome);
    Work.finish();
    if (R.IsPersistent)
      library().RequestFree(&Id);
    return true;
  });
  HasFreed = !requestTable().Freed.empty();
}

void releaseFreedRequests() {
  pollFreedRequests();
  const std::lock_guard Guard(requestTable().Mutex);
  // They stay in the table, since MPI still uses their copies.
  for (Request &R : requestTable().Freed)
    library().RequestFree(&R.Id);
  HasFreed = false;
}

} // namespace gangway::runtime::mpi
