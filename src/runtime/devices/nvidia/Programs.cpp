#include "runtime/devices/nvidia/Programs.h"

#include "abi/Fatbin.h"
#include "abi/LocalPool.h"
#include "runtime/Errors.h"

#include <cctype>
#include <set>
#include <utility>

namespace gangway::runtime {
namespace {

using cuda::Api;

/// The options that make the driver's compiler say why it fails.
class ErrorLog {
public:
  static constexpr unsigned NumOptions = 2;

  void check(cuda::Result Code, const char *Action,
             const abi::Site &Where) const {
    if (Code != cuda::Success)
      cuda::failWith(Code, Action, &Where, Text.data());
  }

  std::array<char, 4 * KiB> Text{};
  std::array<int, NumOptions> Options = {cuda::JitErrorLog,
                                         cuda::JitErrorLogBytes};
  std::array<void *, NumOptions> Values = {Text.data(),
                                           toPointer(Text.size() - 1)};
};

/// CUDA's functions have no level in their names.
std::string withCudaNames(std::string Ptx, const ImageSet &Set) {
  for (const std::string_view Routine : Set.CudaRoutines) {
    const size_t Kept = Routine.size() - abi::SeqRoutineSuffix.size();
    for (size_t At = Ptx.find(Routine); At != std::string::npos;
         At = Ptx.find(Routine, At + 1))
      if (At != 0 && std::isspace(Ptx[At - 1]))
        Ptx.erase(At + Kept, abi::SeqRoutineSuffix.size());
  }
  return Ptx;
}

/// 0 if there is none: a linker drops the variables that no kernel reaches.
Address findGlobal(const Programs::Program &P, const char *Name,
                   const abi::Site &Where) {
  Address OnDevice = 0;
  size_t Bytes = 0;
  const cuda::Result Code =
      Api.ModuleGetGlobal(&OnDevice, &Bytes, P.Handle, Name);
  if (Code == cuda::NotFound)
    return 0;
  cuda::check(Code, "find a global on the GPU", &Where);
  return OnDevice;
}

void findSlots(Programs::Program &P, const abi::Site &Where) {
  std::set<std::string_view> Seen;
  for (const abi::Module *M : P.Set.Covered)
    for (const abi::Global &G : globalsOf(*M)) {
      if (!G.Slot || !Seen.insert(G.Slot).second)
        continue;
      if (const Address OnDevice = findGlobal(P, G.Slot, Where))
        P.Slots.push_back({&G, OnDevice, 0});
    }
}

Programs::Entry findEntry(Programs::Program &P, const abi::Kernel &K,
                          const void *Image) {
  Programs::Entry E = findKernel(P.Handle, K.Name, &K.Where);
  E.Owner = &P;
  if (lists(Image, abi::PartKind::PoolUsers, K.Name))
    E.PoolSymbol = findGlobal(P, abi::PoolSymbol, K.Where);
  return E;
}

} // namespace

bool loadCubin(cuda::Module &Handle, std::string_view Cubin) {
  return !Cubin.empty() && Api.ModuleLoad(&Handle, &Cubin.front(), 0, nullptr,
                                          nullptr) == cuda::Success;
}

Programs::Entry findKernel(cuda::Module In, const char *Name,
                           const abi::Site *Where) {
  Programs::Entry E{};
  cuda::check(Api.ModuleGetFunction(&E.Handle, In, Name),
              "find the kernel in its GPU code", Where);
  cuda::check(
      Api.FuncGetAttribute(&E.Registers, cuda::FunctionRegisters, E.Handle),
      "query the kernel", Where);
  return E;
}

std::string_view Programs::ptxOf(const abi::Module &M,
                                 const abi::Site &Where) const {
  const std::string_view Ptx =
      findCode(M.Image, abi::PartKind::Ptx, Capability);
  if (Ptx.empty())
    fail(&Where,
         format("this region's GPU code needs a newer GPU than this "
                "one; compile it with -gpu=cc%u",
                Capability),
         acc_error_wrong_device_type);
  return Ptx;
}

cuda::Module Programs::loadOne(const abi::Module &M,
                               const abi::Site &Where) const {
  cuda::Module Handle = nullptr;
  if (loadCubin(Handle, findCode(M.Image, abi::PartKind::Cubin, Capability)))
    return Handle;
  ErrorLog Log;
  // The PTX ends in a NUL.
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  const char *Ptx = ptxOf(M, Where).data();
  Log.check(Api.ModuleLoad(&Handle, Ptx, ErrorLog::NumOptions,
                           Log.Options.data(), Log.Values.data()),
            "load the GPU code", Where);
  return Handle;
}

cuda::Module Programs::link(const ImageSet &Set, const abi::Site &Where) const {
  constexpr const char *Action = "link the GPU code";
  ErrorLog Log;
  cuda::Linker Linker = nullptr;
  Log.check(Api.LinkCreate(ErrorLog::NumOptions, Log.Options.data(),
                           Log.Values.data(), &Linker),
            Action, Where);
  for (const abi::Module *M : Set.Images) {
    const std::string Ptx = withCudaNames(std::string(ptxOf(*M, Where)), Set);
    Log.check(Api.LinkAddData(Linker, cuda::JitInputPtx, Ptx.data(), Ptx.size(),
                              M->Id, 0, nullptr, nullptr),
              Action, Where);
  }
  if (!Set.CudaRoutines.empty())
    for (const std::string_view Fatbin : cudaCode())
      Log.check(Api.LinkAddData(Linker, cuda::JitInputFatbin, Fatbin.data(),
                                Fatbin.size(), "an object from nvcc", 0,
                                nullptr, nullptr),
                Action, Where);
  void *Cubin = nullptr;
  size_t Bytes = 0;
  Log.check(Api.LinkComplete(Linker, &Cubin, &Bytes), Action, Where);
  cuda::Module Handle = nullptr;
  Log.check(Api.ModuleLoad(&Handle, Cubin, 0, nullptr, nullptr), Action, Where);
  Log.check(Api.LinkDestroy(Linker), Action, Where);
  return Handle;
}

/// A new module may add slots to a program, or cover more.
void Programs::noticeModules() {
  if (std::exchange(ModulesSeen, modulesVersion()) == modulesVersion())
    return;
  ByModule.clear();
  Entries.clear();
}

const ImageSet &Programs::imagesOf(const abi::Kernel &K) {
  noticeModules();
  const auto [Found, IsNew] = ByModule.try_emplace(K.Owner);
  if (IsNew)
    Found->second = chooseImages(K);
  return Found->second;
}

Programs::Program &Programs::programOf(const abi::Kernel &K) {
  const ImageSet &Set = imagesOf(K);
  // Sharing needs equal coverage, since a constructor may launch a kernel
  // before the other modules of its image have registered.
  for (Program &P : Loaded)
    if (P.Specialized.empty() && P.Set.Images == Set.Images &&
        P.Set.Covered == Set.Covered)
      return P;
  Program &P = Loaded.emplace_back();
  P.Handle = Set.Images.size() == 1 && Set.CudaRoutines.empty()
                 ? loadOne(*Set.Images[0], K.Where)
                 : link(Set, K.Where);
  P.Set = Set;
  findSlots(P, K.Where);
  return P;
}

void Programs::preload() {
  // The driver takes about a second to compile this much PTX.
  uint64_t Allowance = 512 * KiB;
  for (const abi::Module *M : selfContainedImages()) {
    const std::string_view Ptx =
        findCode(M->Image, abi::PartKind::Ptx, Capability);
    if (findCode(M->Image, abi::PartKind::Cubin, Capability).empty()) {
      if (Ptx.empty() || Ptx.size() > Allowance)
        continue;
      Allowance -= Ptx.size();
    }
    programOf(
        {M, "", routineSite("acc_init"), nullptr, nullptr, 0, 0, nullptr});
  }
}

Programs::Entry Programs::find(const abi::Kernel &K) {
  noticeModules();
  if (const auto Found = Entries.find(&K); Found != Entries.end())
    return Found->second;
  Program &P = programOf(K);
  return Entries[&K] = findEntry(P, K, P.Set.Images[0]->Image);
}

std::optional<Programs::Entry> Programs::loadSpecialized(const abi::Kernel &K,
                                                         std::string Image) {
  Program &P = Loaded.emplace_back();
  P.Specialized = std::move(Image);
  const std::string_view Cubin =
      findCode(P.Specialized.data(), abi::PartKind::Cubin, Capability);
  if (!loadCubin(P.Handle, Cubin)) {
    Loaded.pop_back();
    return std::nullopt;
  }
  P.Set = imagesOf(K);
  findSlots(P, K.Where);
  return findEntry(P, K, P.Specialized.data());
}

void Programs::forget(const abi::Module &M) {
  ByModule.clear();
  Entries.clear();
  Loaded.remove_if([&](const Program &P) {
    if (std::ranges::count(P.Set.Covered, &M) == 0)
      return false;
    cuda::checkCleanUp(Api.ModuleUnload(P.Handle), "unload GPU code");
    return true;
  });
}

} // namespace gangway::runtime
