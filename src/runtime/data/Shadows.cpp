#include "runtime/data/Shadows.h"

#include <cstring>
#include <utility>

namespace gangway::runtime {
namespace {

/// Bounds the host's memory for a large array that launches read all over.
constexpr size_t MostPages = 64;

} // namespace

void Shadows::noteKernelWrite(Mapping *M, bool OfPointers) {
  WriteTimes &Times = M ? M->Written : AnyMapping;
  Times.Values = now();
  if (OfPointers)
    Times.Pointers = Times.Values;
}

bool Shadows::hasChanged(const Mapping &M, bool OfPointers,
                         uint64_t Since) const {
  return (OfPointers ? std::max(M.Written.Pointers, AnyMapping.Pointers)
                     : std::max(M.Written.Values, AnyMapping.Values)) > Since;
}

Range Shadows::pageAt(const Mapping &M, Address Host) {
  return Range::at(Host - ((Host - M.Host.Begin) % PageBytes), PageBytes)
      .intersect(M.Host);
}

const char *Shadows::find(const Region &R, const Mapping &M, Range Page,
                          bool ForPointer) const {
  const auto Found = M.Shadow.find(Page.Begin);
  if (Found == M.Shadow.end())
    return nullptr;
  const ShadowPage &S = Found->second;
  const bool Serves =
      (S.Lasts && !M.mayChangeUnseen()) || (S.Batch != 0 && S.Batch == R.Batch);
  return Serves && !hasChanged(M, ForPointer, S.Taken) ? S.Bytes.data()
                                                       : nullptr;
}

char *Shadows::renew(const Region &R, Mapping &M, Range Page, bool Lasts) {
  if (M.Shadow.size() == MostPages && !M.Shadow.contains(Page.Begin))
    M.Shadow.clear();
  const auto [Place, IsNew] = M.Shadow.try_emplace(Page.Begin);
  ShadowPage &S = Place->second;
  if (std::exchange(S.IsAsUploaded, false))
    S.Uploaded = S.Bytes;
  S.IsAsUploaded = IsNew && !M.mayChangeUnseen() &&
                   !hasChanged(M, /*OfPointers=*/true, M.MadeAt);
  S.Bytes.resize(Page.size());
  S.Taken = now();
  S.Batch = R.Batch;
  S.Lasts = Lasts;
  return S.Bytes.data();
}

void Shadows::noteUpload(Mapping &M, Range Host, const void *From) {
  const auto *Bytes = static_cast<const char *>(From);
  if (Host == M.Host && Host.size() <= PageBytes) {
    ShadowPage &S = M.Shadow[Host.Begin];
    S.Bytes.assign(Bytes, Bytes + Host.size());
    S.Uploaded.clear();
    S.Taken = now();
    S.IsAsUploaded = S.Lasts = true;
    return;
  }
  for (auto It = M.Shadow.lower_bound(pageAt(M, Host.Begin).Begin);
       It != M.Shadow.end() && It->first < Host.End; ++It) {
    const Range Part = pageAt(M, It->first).intersect(Host);
    for (std::vector<char> *Copy : {&It->second.Bytes, &It->second.Uploaded})
      if (!Copy->empty())
        std::memcpy(Copy->data() + (Part.Begin - It->first),
                    Bytes + (Part.Begin - Host.Begin), Part.size());
  }
}

void Shadows::forget(Mapping &M, Range Host) {
  M.Shadow.erase(M.Shadow.lower_bound(pageAt(M, Host.Begin).Begin),
                 M.Shadow.lower_bound(Host.End));
}

std::optional<Address> Shadows::uploadedAt(const Mapping &M, Address Holder) {
  const Range Page = pageAt(M, Holder);
  const auto Found = M.Shadow.find(Page.Begin);
  if (Found == M.Shadow.end() || Holder + sizeof(Address) > Page.End)
    return std::nullopt;
  const ShadowPage &S = Found->second;
  const std::vector<char> &Bytes = S.IsAsUploaded ? S.Bytes : S.Uploaded;
  if (Bytes.empty())
    return std::nullopt;
  Address Value = 0;
  std::memcpy(&Value, &Bytes[Holder - Page.Begin], sizeof Value);
  return Value;
}

} // namespace gangway::runtime
