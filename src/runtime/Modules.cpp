#include "runtime/Modules.h"

#include "abi/Image.h"
#include "runtime/Errors.h"
#include "runtime/Process.h"

#include <atomic>
#include <cstring>
#include <mutex>

namespace gangway::runtime {
namespace {

std::mutex Mutex;
std::atomic<uint64_t> Version;
std::atomic<uint32_t> Targets;

std::vector<const abi::Module *> &modules() {
  static auto &List = *new std::vector<const abi::Module *>;
  return List;
}

void checkVersion(const char *What, uint32_t Found, uint32_t Known) {
  if (Found > Known)
    fail(nullptr, format("part of this program was compiled by a newer Gangway "
                         "(%s version %u) than its runtime (version %u); link "
                         "it again with the newer one",
                         What, Found, Known));
}

void checkImage(const abi::Module &M) {
  const auto &Header = *static_cast<const abi::ImageHeader *>(M.Image);
  const bool IsImage =
      std::memcmp(Header.Magic, abi::ImageMagic, sizeof Header.Magic) == 0;
  if (IsImage)
    checkVersion("image", Header.Version, abi::ImageVersion);
  // A damaged size must not lead the check out of the loaded file.
  const Range Loaded = loadedObjectAt(toAddress(M.Image));
  const Range Bytes = Range::at(toAddress(M.Image), Header.Bytes);
  if (!IsImage || (!Loaded.empty() && !Loaded.contains(Bytes)) ||
      abi::findDamage(Header, static_cast<const char *>(M.Image)))
    fail(nullptr,
         format("the GPU code of '%s' is damaged; compile it again", M.Id));
}

} // namespace

void addModule(const abi::Module &M) {
  checkVersion("ABI", M.AbiVersion, abi::Version);
  if (M.Image)
    checkImage(M);
  const std::lock_guard Guard(Mutex);
  modules().push_back(&M);
  Targets |= M.Targets;
  ++Version;
}

void removeModule(const abi::Module &M) {
  const std::lock_guard Guard(Mutex);
  std::erase(modules(), &M);
  ++Version;
}

std::vector<const abi::Module *> allModules() {
  const std::lock_guard Guard(Mutex);
  return modules();
}

uint64_t modulesVersion() { return Version; }

uint32_t allTargets() { return Targets; }

} // namespace gangway::runtime
