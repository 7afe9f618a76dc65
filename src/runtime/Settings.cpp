#include "runtime/Settings.h"

#include "abi/TuneChannel.h"
#include "runtime/Address.h"
#include "runtime/Errors.h"
#include "runtime/devices/ThreadPool.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <climits>
#include <cstdlib>
#include <string>
#include <string_view>
#include <strings.h>
#include <unistd.h>

namespace gangway::runtime {
namespace {

/// Without the white space around it, which OpenACC allows.
std::string readVariable(const char *Name) {
  const char *Value = std::getenv(Name);
  std::string Text = Value ? Value : "";
  constexpr const char *Space = " \t\r\n";
  Text.erase(Text.find_last_not_of(Space) + 1);
  return Text.erase(0, Text.find_first_not_of(Space));
}

/// What NVIDIA's compilers have put before `ACC_`, the newest first.
constexpr std::array Vendors = {"NVCOMPILER_", "NV_", "PGI_"};

/// The variables that have those spellings too.
constexpr std::array<std::string_view, 9> SharedVariables = {
    "ACC_DEVICE_TYPE",   "ACC_DEVICE_NUM",     "ACC_NUM_CORES",
    "ACC_PROFLIB",       "ACC_NOTIFY",         "ACC_TIME",
    "ACC_CUDA_HEAPSIZE", "ACC_CUDA_STACKSIZE", "ACC_CUDA_PRINTFIFOSIZE"};

/// The first spelling of a variable that has a value, or else its own name.
std::string spellingOf(const char *Name) {
  const std::string_view Given = Name;
  const std::string Plain(Given.substr(Given.starts_with("NV_") ? 3 : 0));
  if (Plain == Given && !readVariable(Name).empty())
    return Name;
  for (const char *Vendor : Vendors)
    if (const std::string Other = Vendor + Plain;
        !readVariable(Other.c_str()).empty())
      return Other;
  return Name;
}

/// NVIDIA's other variables tune or debug its own runtime.
void reportIdleVariables() {
  for (char *const *Entry = environ; Entry && *Entry; ++Entry) {
    const std::string_view Text = *Entry;
    const std::string Name(Text.substr(0, Text.find('=')));
    const size_t Start = Name.find("ACC_");
    if (Start == std::string::npos ||
        std::ranges::count(Vendors, Name.substr(0, Start)) == 0)
      continue;
    const std::string Plain = Name.substr(Start);
    const std::string Value = readVariable(Name.c_str());
    if (Value.empty() || Value == "0" ||
        std::ranges::count(SharedVariables, Plain) != 0)
      continue;
    if (Plain == "ACC_FILL")
      fail(nullptr, Name + " is not supported; unset it, and use the 'zero' "
                           "modifier, as in 'create(zero: a)'");
    warn(nullptr, Name + " has no effect" +
                      (Plain == "ACC_SYNCHRONOUS"
                           ? "; ACC_DEVICE_TYPE=emulated finds a missing wait"
                           : ""));
  }
}

uint64_t readNumber(const char *Name, uint64_t Least, uint64_t Most) {
  const std::string Text = readVariable(Name);
  if (Text.empty())
    return 0;
  uint64_t Value = 0;
  const char *Last = Text.data() + Text.size();
  const auto [End, Error] = std::from_chars(Text.data(), Last, Value);
  if (Error != std::errc() || End != Last || Value < Least || Value > Most)
    fail(nullptr, format("%s is '%s', but must be a whole number from %" PRIu64
                         " to %" PRIu64,
                         Name, Text.c_str(), Least, Most));
  return Value;
}

std::optional<int> readIfGiven(const char *Name, int Most) {
  if (readVariable(Name).empty())
    return std::nullopt;
  return static_cast<int>(readNumber(Name, 0, Most));
}

uint64_t readSize(const char *Name) {
  const std::string Text = readVariable(Name);
  if (Text.empty())
    return 0;
  uint64_t Value = 0;
  const auto [Suffix, Error] =
      std::from_chars(Text.data(), Text.data() + Text.size(), Value);
  unsigned Shift = 0;
  for (const std::string Unit : {"", "K", "M", "G"}) {
    const bool Matches = strcasecmp(Suffix, Unit.c_str()) == 0 ||
                         strcasecmp(Suffix, (Unit + "B").c_str()) == 0;
    if (Matches && Error == std::errc() && Value != 0 &&
        Value <= (UINT64_MAX >> Shift))
      return Value << Shift;
    Shift += 10;
  }
  fail(nullptr, format("%s is '%s', but must be a size such as 500000 or 64MB",
                       Name, Text.c_str()));
}

acc_device_t readDeviceType(const char *Name) {
  const std::string Text = readVariable(Name);
  if (Text.empty())
    return acc_device_none;
  for (const acc_device_t Type : {acc_device_nvidia, acc_device_multicore,
                                  acc_device_host, acc_device_emulated})
    if (strcasecmp(Text.c_str(), nameOf(Type)) == 0)
      return Type;
  fail(nullptr, format("%s is '%s', but must be nvidia, multicore, host or "
                       "emulated",
                       Name, Text.c_str()));
}

/// The items between separators, without the empty ones.
std::vector<std::string> readList(const char *Name, const char *Separators) {
  const std::string Text = readVariable(Name);
  std::vector<std::string> Items;
  for (size_t Begin = 0, End = 0; Begin < Text.size(); Begin = End + 1) {
    End = std::min(Text.find_first_of(Separators, Begin), Text.size());
    if (End != Begin)
      Items.push_back(Text.substr(Begin, End - Begin));
  }
  return Items;
}

uint32_t readDisabled() {
  // In the order of `Overlap`.
  constexpr std::array Names = {
      "drop-waits", "late-results", "signals",         "chains", "alternate",
      "slices",     "swap-copies",  "pinning",         "graphs", "fusion",
      "join-rows",  "halo-fusion",  "shared-launches", "warm-up"};
  uint32_t Disabled = 0;
  for (const std::string &Item : readList("GANGWAY_DISABLE", ", ")) {
    uint32_t Named = strcasecmp(Item.c_str(), "all") == 0 ? UINT32_MAX : 0;
    std::string Choices;
    for (size_t Index = 0; Index < Names.size(); ++Index) {
      if (strcasecmp(Item.c_str(), Names[Index]) == 0)
        Named = 1U << Index;
      Choices += format("%s, ", Names[Index]);
    }
    if (Named == 0)
      fail(nullptr, format("GANGWAY_DISABLE has '%s', but must list %sor all",
                           Item.c_str(), Choices.c_str()));
    Disabled |= Named;
  }
  return Disabled;
}

Specializing readSpecializing() {
  const std::string Text = readVariable("GANGWAY_SPECIALIZE");
  if (Text.empty())
    return Specializing::On;
  // In the order of `Specializing`.
  constexpr std::array Names = {"off", "on", "wait", "always"};
  for (size_t Index = 0; Index < Names.size(); ++Index)
    if (strcasecmp(Text.c_str(), Names[Index]) == 0)
      return Specializing(Index);
  fail(nullptr, format("GANGWAY_SPECIALIZE is '%s', but must be on, off, wait "
                       "or always",
                       Text.c_str()));
}

std::string readKernelCache() {
  for (const auto &[Name, Below] : {std::pair("GANGWAY_KERNEL_CACHE", ""),
                                    {"XDG_CACHE_HOME", "/gangway"},
                                    {"HOME", "/.cache/gangway"}})
    if (const char *Folder = secure_getenv(Name); Folder && *Folder != '\0')
      return std::string(Folder) + Below;
  return "";
}

Settings readSettings() {
  reportIdleVariables();
  Settings S;
  S.DeviceType = readDeviceType(spellingOf("ACC_DEVICE_TYPE").c_str());
  S.DeviceNum = readIfGiven(spellingOf("ACC_DEVICE_NUM").c_str(), INT_MAX);
  S.NumCores = readNumber(spellingOf("ACC_NUM_CORES").c_str(), 1,
                          ThreadPool::MaxThreads);
  S.BindsThreads = readIfGiven("GANGWAY_BIND_THREADS", 1);
  S.CacheBytes = readSize("GANGWAY_CACHE_SIZE");
  S.HeapBytes = readSize(spellingOf("NV_ACC_CUDA_HEAPSIZE").c_str());
  S.StackBytes = readSize(spellingOf("NV_ACC_CUDA_STACKSIZE").c_str());
  S.PrintBytes = readSize(spellingOf("NV_ACC_CUDA_PRINTFIFOSIZE").c_str());
  const uint64_t Notify =
      readNumber(spellingOf("NV_ACC_NOTIFY").c_str(), 0, INT_MAX);
  S.NotifyLaunches = (Notify & 1) != 0;
  S.NotifyTransfers = (Notify & 2) != 0;
  S.NotifyWaits = (Notify & 8) != 0;
  S.PrintsTimes =
      readNumber(spellingOf("NV_ACC_TIME").c_str(), 0, INT_MAX) != 0;
  S.EmulatedSeed = readNumber("GANGWAY_EMULATED_SEED", 0, UINT64_MAX);
  S.EmulatedMemory = readSize("GANGWAY_EMULATED_MEMORY");
  S.EmulatedDevices =
      static_cast<int>(readNumber("GANGWAY_EMULATED_DEVICES", 1, 1024));
  S.MpiCudaAware = readIfGiven("GANGWAY_MPI_CUDA_AWARE", 1);
  S.Specializes = readSpecializing();
  S.KernelCache = readKernelCache();
  S.KernelCacheBytes = readSize("GANGWAY_KERNEL_CACHE_SIZE");
  if (S.KernelCacheBytes == 0)
    S.KernelCacheBytes = 512 * MiB;
  S.Disabled = readDisabled();
  // A launch that is replayed must be one whole kernel, at once. Fused kernels
  // are that, and are the ones to tune.
  if (std::getenv(abi::TuneSocketVariable)) {
    S.Disabled |= ~(1U << unsigned(Overlap::Fusion));
    S.Specializes = Specializing::Off;
  }
  return S;
}

} // namespace

const Settings &settings() {
  static const Settings Read = readSettings();
  return Read;
}

std::vector<std::string> toolLibraries() {
  return readList(spellingOf("ACC_PROFLIB").c_str(), ";");
}

const char *nameOf(acc_device_t Type) {
  switch (Type) {
  case acc_device_nvidia:
    return "nvidia";
  case acc_device_multicore:
    return "multicore";
  case acc_device_host:
    return "host";
  case acc_device_emulated:
    return "emulated";
  case acc_device_radeon:
    return "radeon";
  default:
    return "unknown";
  }
}

} // namespace gangway::runtime
