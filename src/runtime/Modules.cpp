#include "runtime/Modules.h"

#include "abi/Image.h"
#include "abi/Release.h"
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

void checkRelease(const abi::Module &M) {
  static_assert(offsetof(abi::Module, Source) == 40,
                "other releases keep it here");
  if (M.Release == abi::ThisRelease)
    return;
  const std::string Linked = loadedFileAt(toAddress(&M));
  fail(nullptr, M.Source ? abi::askToCompileAgain(M.Source) +
                               "\nnote: it is part of '" + Linked + "'"
                         : abi::askToCompileAgain(Linked));
}

void checkImage(const abi::Module &M) {
  const auto &Header = *static_cast<const abi::ImageHeader *>(M.Image);
  const bool IsImage =
      std::memcmp(Header.Magic, abi::ImageMagic, sizeof Header.Magic) == 0;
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
  checkRelease(M);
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
