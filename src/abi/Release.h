/// Tells this release's objects and libraries from those of any other.
///
/// The interface in this folder may change freely, because everything in a
/// process must come from one release. The linker's wrapper, the runtime and
/// the tools each check that, and ask for the odd file to be compiled again.
#ifndef GANGWAY_ABI_RELEASE_H
#define GANGWAY_ABI_RELEASE_H

#include <cstdint>
#include <string>

namespace gangway::abi {

/// A digest of Gangway's version and of the files that define the interface.
/// The build computes it, so nobody has to remember to change it.
[[gnu::visibility("hidden")]] extern const uint32_t ThisRelease;

/// Holds `ThisRelease` in each object, and in each copy of the runtime.
constexpr char ReleaseSection[] = ".gangway.release";

/// The name of `__gw_release`, also for `acc_prof_lookup`.
constexpr char ReleaseName[] = "__gw_release";

/// The error for a file from another release.
[[gnu::visibility("hidden")]] std::string
askToCompileAgain(const std::string &File);

} // namespace gangway::abi

/// Gives the runtime's `ThisRelease`. Each object refers to it, so that a link
/// takes no runtime from a shared library that is too old to have it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] uint32_t __gw_release();

#endif
