#include "runtime/data/PresentTable.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"

#include <cinttypes>

namespace gangway::runtime {
namespace {

std::pair<bool, uint64_t> rankOf(const Mapping &M) {
  return {M.NamedBy == threadNumber(), M.LastNamed};
}

Address lastOnDevice(const Mapping &M) { return M.toDevice(M.Host.End - 1); }

} // namespace

void PresentTable::link(std::unique_ptr<Mapping> Owned) {
  Mapping &M = *Owned;
  ByHost.insert(M.Host.End - 1, std::move(Owned));
  if (M.OnDevice)
    ByDevice.insert(lastOnDevice(M), &M);
  for (const Address Base : M.Bases)
    if (!M.Host.contains(Base))
      ByBase.emplace(Base, &M);
  ++Version;
}

std::unique_ptr<Mapping> PresentTable::unlink(Mapping &M) {
  for (const Address Base : M.Bases)
    ByBase.erase({Base, &M});
  const auto *OnDevice = ByDevice.firstFrom(lastOnDevice(M));
  if (OnDevice && OnDevice->Value == &M)
    ByDevice.erase(OnDevice->Key);
  ++Version;
  return ByHost.erase(M.Host.End - 1).value_or(nullptr);
}

Mapping &PresentTable::insert(Range Host, Address OnDevice) {
  auto Made = std::make_unique<Mapping>();
  Mapping &M = *Made;
  M.Host = Host;
  M.OnDevice = OnDevice;
  link(std::move(Made));
  return M;
}

void PresentTable::erase(Mapping &M) { unlink(M); }

void PresentTable::move(Mapping &M, Range Host, Address OnDevice) {
  std::unique_ptr<Mapping> Owned = unlink(M);
  M.Host = Host;
  M.OnDevice = OnDevice;
  link(std::move(Owned));
}

void PresentTable::swapStorage(Mapping &A, Mapping &B) {
  std::swap(ByDevice.firstFrom(lastOnDevice(A))->Value,
            ByDevice.firstFrom(lastOnDevice(B))->Value);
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
  const auto *Found = ByHost.firstFrom(Host.Begin);
  return Found && Found->Value->Host.overlaps(Host) ? Found->Value.get()
                                                    : nullptr;
}

std::vector<Mapping *> PresentTable::findAll(Range Host) const {
  std::vector<Mapping *> Found;
  for (Mapping *M = findOverlap(Host); M;
       M = findOverlap({M->Host.End, Host.End}))
    Found.push_back(M);
  return Found;
}

std::vector<Mapping *> PresentTable::findAllByBase(Address Base) const {
  std::vector<Mapping *> Found;
  if (Mapping *Holder = findHolding(Base); Holder && Holder->hasBase(Base))
    Found.push_back(Holder);
  for (auto It = ByBase.lower_bound({Base, nullptr});
       It != ByBase.end() && It->first == Base; ++It)
    Found.push_back(It->second);
  return Found;
}

bool PresentTable::hasSeveralWith(Address Base) const {
  // Only a section that does not start at its base is listed here.
  const auto Listed = ByBase.lower_bound({Base, nullptr});
  return Listed != ByBase.end() && Listed->first == Base &&
         findAllByBase(Base).size() > 1;
}

Mapping *PresentTable::findContaining(Range Host) const {
  Mapping *M = findOverlap(Host);
  return M && M->Host.contains(Host) ? M : nullptr;
}

Mapping *PresentTable::findOnDevice(Address A) const {
  const auto *Found = ByDevice.firstFrom(A);
  return Found && Found->Value->OnDevice <= A ? Found->Value : nullptr;
}

Mapping *PresentTable::findByBase(Address Base) const {
  Mapping *Holder = findHolding(Base);
  Mapping *Best = Holder && Holder->hasBase(Base) ? Holder : nullptr;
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
  ByHost.forEach([&](const auto &M) { List.push_back(M.get()); });
  return List;
}

std::string PresentTable::describeAround(Range Wanted,
                                         size_t MostListed) const {
  const std::vector<Mapping *> All = all();
  if (All.empty())
    return "\nnote: nothing is present";
  const size_t Listed = std::min(MostListed, All.size());
  const size_t Before = std::ranges::count_if(
      All, [&](const Mapping *M) { return M->Host.End <= Wanted.Begin; });
  const size_t First =
      std::min(Before - std::min(Before, Listed / 2), All.size() - Listed);
  std::string Text = "\nnote: what is present:";
  for (size_t Index = First; Index < First + Listed; ++Index) {
    const Mapping &M = *All[Index];
    Text += format("\n  %s: %" PRIu64 " bytes at 0x%" PRIx64 ", from %s%s",
                   M.Name ? M.Name : "data", M.Host.size(), M.Host.Begin,
                   describe(M.Where).c_str(),
                   M.Host.overlaps(Wanted) ? " (overlaps)" : "");
  }
  if (Listed < All.size())
    Text += format("\n  and %zu more", All.size() - Listed);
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
