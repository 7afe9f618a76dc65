#include "runtime/events/Notify.h"

#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/Settings.h"

#include <cinttypes>
#include <cstdio>

namespace gangway::runtime {
namespace {

const char *label(const Device &D) {
  return D.type() == acc_device_nvidia ? "CUDA" : nameOf(D.type());
}

std::string place(const Device &D, const abi::Site &Where) {
  return format("file=%s function=%s line=%u device=%d threadid=%u",
                Where.File ? Where.File : "",
                Where.Function ? Where.Function : "", Where.Line, D.number(),
                threadNumber());
}

/// The usual version adds nothing, so that its line is the same as nvc's.
const char *versionOf(const abi::Kernel &K) {
  if (K.Flags & abi::Fallback)
    return " version=fallback";
  return K.Flags & abi::Fused ? " version=fused" : "";
}

} // namespace

std::string printShape(const Extent &E) {
  if (E[2] != 1)
    return format("%ux%ux%u", E[0], E[1], E[2]);
  return E[1] != 1 ? format("%ux%u", E[0], E[1]) : format("%u", E[0]);
}

void notifyLaunch(const Device &D, const abi::Kernel &K, const Extent &Grid,
                  const Extent &Block, bool IsSpecialized) {
  if (!settings().NotifyLaunches)
    return;
  std::fprintf(stderr,
               "launch %s kernel  %s num_gangs=%" PRIu64
               " num_workers=%u vector_length=%u grid=%s block=%s%s%s\n",
               label(D), place(D, K.Where).c_str(), volume(Grid),
               Block[1] * Block[2], Block[0], printShape(Grid).c_str(),
               printShape(Block).c_str(), versionOf(K),
               IsSpecialized ? " specialized" : "");
}

void notifyTransfer(const Device &D, const abi::Site &Where, Direction Way,
                    const char *Name, uint64_t Bytes) {
  if (!settings().NotifyTransfers)
    return;
  std::fprintf(stderr, "%s %s data  %s variable=%s bytes=%" PRIu64 "\n",
               Way == Direction::Upload ? "upload" : "download", label(D),
               place(D, Where).c_str(), Name ? Name : "", Bytes);
}

void notifyFusion(const Device &D, const abi::Site &First,
                  const abi::Rule::Step &Step) {
  if (!settings().NotifyLaunches || Step.Kind == 0)
    return;
  const char *How =
      Step.Kind == abi::SharesLaunch ? "shared-launches" : "fusion";
  std::fprintf(stderr,
               "fuse %s kernels  %s launches=%" PRId64
               " grid=%s block=%s by=%s\n",
               label(D), place(D, First).c_str(), Step.Count,
               printShape(Step.Grid).c_str(), printShape(Step.Block).c_str(),
               Step.Kind == abi::RecomputesHalo ? "halo-fusion" : How);
}

void notifyTrial(const Device &D, const abi::Site &First, size_t Launches,
                 double Apart, double Fused) {
  if (settings().NotifyLaunches)
    std::fprintf(
        stderr, "trial %s kernels  %s launches=%zu apart=%.1fus fused=%.1fus\n",
        label(D), place(D, First).c_str(), Launches, 1e3 * Apart, 1e3 * Fused);
}

void notifySwap(const Device &D, const abi::Site &Where) {
  if (settings().NotifyLaunches)
    std::fprintf(stderr, "swap %s arrays  %s\n", label(D),
                 place(D, Where).c_str());
}

void notifyWait(const Device &D, const char *What) {
  if (settings().NotifyWaits)
    std::fprintf(stderr, "wait %s %s  device=%d threadid=%u\n", label(D), What,
                 D.number(), threadNumber());
}

} // namespace gangway::runtime
