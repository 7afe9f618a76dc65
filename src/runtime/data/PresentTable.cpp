#include "runtime/data/PresentTable.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"

#include <cinttypes>

namespace gangway::runtime {
namespace {

bool hasBase(const Mapping &M, Address Base) {
  return std::ranges::find(M.Bases, Base) != M.Bases.end();
}

std::pair<bool, uint64_t> rankOf(const Mapping &M) {
  return {M.NamedBy == threadNumber(), M.LastNamed};
}

Address lastOnDevice(const Mapping &M) { return M.toDevice(M.Host.End - 1); }

} // namespace

Mapping &PresentTable::insert(Range Host, Address OnDevice) {
  Mapping &M = ByHost[Host.End - 1];
  M.Host = Host;
  M.OnDevice = OnDevice;
  if (OnDevice)
    ByDevice.emplace(lastOnDevice(M), &M);
  ++Version;
  return M;
}

void PresentTable::erase(Mapping &M) {
  for (const Address Base : M.Bases)
    ByBase.erase({Base, &M});
  const auto OnDevice = ByDevice.find(lastOnDevice(M));
  if (OnDevice != ByDevice.end() && OnDevice->second == &M)
    ByDevice.erase(OnDevice);
  ByHost.erase(M.Host.End - 1);
  ++Version;
}

void PresentTable::swapStorage(Mapping &A, Mapping &B) {
  std::swap(ByDevice[lastOnDevice(A)], ByDevice[lastOnDevice(B)]);
  std::swap(A.OnDevice, B.OnDevice);
  ++Version;
}

void PresentTable::noteBase(Mapping &M, Address Base) {
  M.LastNamed = ++Version;
  M.NamedBy = threadNumber();
  if (M.Host.contains(Base) ? M.Bases.empty() : ByBase.emplace(Base, &M).second)
    M.Bases.push_back(Base);
}

Mapping *PresentTable::findOverlap(Range Host) const {
  const auto Found = ByHost.lower_bound(Host.Begin);
  if (Found == ByHost.end() || !Found->second.Host.overlaps(Host))
    return nullptr;
  return &Found->second;
}

Mapping *PresentTable::findContaining(Range Host) const {
  Mapping *M = findOverlap(Host);
  return M && M->Host.contains(Host) ? M : nullptr;
}

Mapping *PresentTable::findOnDevice(Address A) const {
  const auto Found = ByDevice.lower_bound(A);
  if (Found == ByDevice.end() || A < Found->second->OnDevice)
    return nullptr;
  return Found->second;
}

Mapping *PresentTable::findByBase(Address Base) const {
  Mapping *Holder = findHolding(Base);
  Mapping *Best = Holder && hasBase(*Holder, Base) ? Holder : nullptr;
  for (auto It = ByBase.lower_bound({Base, nullptr});
       It != ByBase.end() && It->first == Base; ++It)
    if (!Best || rankOf(*It->second) > rankOf(*Best))
      Best = It->second;
  return Best ? Best : Holder;
}

Mapping *PresentTable::findServing(Address Base, Range Section) const {
  Mapping *First = findOverlap(Section);
  if (First && First->Host.contains(Section))
    return First;
  // An inferred section may stray into a neighbour.
  Mapping *Named = findByBase(Base);
  if (!First || (Named && Named->Host.overlaps(Section)))
    return Named;
  return First;
}

std::vector<Mapping *> PresentTable::all() const {
  std::vector<Mapping *> List;
  List.reserve(ByHost.size());
  for (auto &[Last, M] : ByHost)
    List.push_back(&M);
  return List;
}

std::string PresentTable::describeAround(Range Wanted) const {
  if (ByHost.empty())
    return "\nnote: nothing is present";
  constexpr size_t MostListed = 16;
  auto First = ByHost.lower_bound(Wanted.Begin);
  auto Last = First;
  size_t Listed = 0;
  while (Listed < std::min(MostListed, ByHost.size())) {
    if (Last != ByHost.end()) {
      ++Last;
      ++Listed;
    }
    if (First != ByHost.begin()) {
      --First;
      ++Listed;
    }
  }
  std::string Text = "\nnote: what is present:";
  for (; First != Last; ++First) {
    const Mapping &M = First->second;
    Text += format("\n  %s: %" PRIu64 " bytes at 0x%" PRIx64 ", from %s%s",
                   M.Name ? M.Name : "data", M.Host.size(), M.Host.Begin,
                   describe(M.Where).c_str(),
                   M.Host.overlaps(Wanted) ? " (overlaps)" : "");
  }
  if (Listed < ByHost.size())
    Text += format("\n  and %zu more", ByHost.size() - Listed);
  return Text;
}

Address PresentTable::addressOf(const abi::Global &G) const {
  const Address Host = toAddress(G.Host);
  Mapping *M =
      findServing(Host, Range::at(Host, std::max<int64_t>(G.Bytes, 0)));
  if (M && G.Slot)
    M->IsFixed = true;
  return M ? M->toDevice(Host) : 0;
}

uint64_t PresentTable::version() const {
  // Each thread may have its own answers.
  constexpr unsigned ThreadBits = 20;
  return (Version << ThreadBits) + threadNumber();
}

} // namespace gangway::runtime
