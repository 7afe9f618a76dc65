/// The lines that `NV_ACC_NOTIFY` asks for.
#ifndef GANGWAY_RUNTIME_EVENTS_NOTIFY_H
#define GANGWAY_RUNTIME_EVENTS_NOTIFY_H

#include "abi/Sequences.h"
#include "runtime/devices/Device.h"
#include "runtime/devices/Grid.h"

namespace gangway::runtime {

/// Such as `128x4`.
std::string printShape(const Extent &E);

void notifyLaunch(const Device &D, const abi::Kernel &K, const Extent &Grid,
                  const Extent &Block, bool IsSpecialized);
void notifyTransfer(const Device &D, const abi::Site &Where, Direction Way,
                    const char *Name, uint64_t Bytes);
/// A swap of two arrays stands for the launch of that kernel.
void notifyFusion(const Device &D, const abi::Site &First,
                  const abi::Rule::Step &Step);
/// The times are in milliseconds.
void notifyTrial(const Device &D, const abi::Site &First, size_t Launches,
                 double Apart, double Fused);
void notifySwap(const Device &D, const abi::Site &Where);
/// The host makes up for a wait that it had put off.
void notifyWait(const Device &D, const char *What);

} // namespace gangway::runtime

#endif
