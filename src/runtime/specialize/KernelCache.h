#ifndef GANGWAY_RUNTIME_SPECIALIZE_KERNELCACHE_H
#define GANGWAY_RUNTIME_SPECIALIZE_KERNELCACHE_H

#include "runtime/specialize/LaunchHistory.h"

#include <optional>
#include <set>
#include <string>

namespace gangway::runtime {

/// The user's folder of specialised kernels. Only the helper writes files
/// there, each of them whole and under a name that says what it assumes:
/// `KERNEL-MASK-HASH`, where the mask has a bit for each fact that is known.
class KernelCache {
public:
  struct Entry {
    std::string File;
    FactList Assumed;
  };

  /// Makes and lists the folder. Nothing if it cannot be read, or if another
  /// user could write to it.
  static std::optional<KernelCache> open();

  const std::string &folder() const { return Folder; }
  bool isWritable() const;

  /// `Kernel` is a digest of all that a kernel's code depends on.
  static std::string nameOf(uint64_t Kernel, const FactList &Facts);
  /// Adds a file that the helper should have written by now.
  void expect(std::string File) { Files.insert(std::move(File)); }

  /// Of the entries that serve these facts, the one that knows the most.
  std::optional<Entry> find(uint64_t Kernel, const FactList &Facts) const;
  bool has(const Entry &Wanted) const { return Files.contains(Wanted.File); }
  /// Gives the entry's image. One that is damaged is deleted, and is empty.
  std::string read(const Entry &Wanted);

private:
  std::string Folder;
  std::set<std::string> Files;
};

} // namespace gangway::runtime

#endif
