#ifndef GANGWAY_RUNTIME_DEVICES_NVIDIA_PROGRAMS_H
#define GANGWAY_RUNTIME_DEVICES_NVIDIA_PROGRAMS_H

#include "runtime/devices/Device.h"
#include "runtime/devices/nvidia/Cuda.h"
#include "runtime/devices/nvidia/Images.h"

#include <list>
#include <optional>
#include <unordered_map>

namespace gangway::runtime {

/// The code that is loaded on one GPU.
class Programs {
public:
  /// A pointer variable in GPU code, through which it reaches a global.
  struct Slot {
    const abi::Global *Global;
    Address OnDevice;
    Address Value;
  };
  struct Program {
    ImageSet Set;
    /// The image of a specialised kernel, which is loaded in place of the
    /// set's.
    std::string Specialized;
    cuda::Module Handle = nullptr;
    std::vector<Slot> Slots;
    /// The `GlobalAddresses::version` that the slots hold.
    uint64_t SlotsVersion = 0;
    bool HasAllGlobals = false;
    /// Whether its `abi::PoolSymbol` is filled.
    bool KnowsPool = false;
  };
  struct Entry {
    Program *Owner;
    cuda::Function Handle;
    int Registers = 0;
    /// The address of `abi::PoolSymbol`, or 0 if the kernel has no use for it.
    Address PoolSymbol = 0;
  };

  explicit Programs(uint32_t Capability) : Capability(Capability) {}

  /// Loads the kernel's program if need be.
  Entry find(const abi::Kernel &K);
  /// Loads the programs that need no link, as far as that is quick.
  void preload();
  /// Nothing if the image has no code that the driver takes.
  std::optional<Entry> loadSpecialized(const abi::Kernel &K, std::string Image);
  const ImageSet &imagesOf(const abi::Kernel &K);
  void forget(const abi::Module &M);

private:
  void noticeModules();
  Program &programOf(const abi::Kernel &K);
  std::string_view ptxOf(const abi::Module &M, const abi::Site &Where) const;
  cuda::Module loadOne(const abi::Module &M, const abi::Site &Where) const;
  cuda::Module link(const ImageSet &Set, const abi::Site &Where) const;

  uint32_t Capability;
  uint64_t ModulesSeen = 0;
  std::list<Program> Loaded;
  std::unordered_map<const abi::Module *, ImageSet> ByModule;
  std::unordered_map<const abi::Kernel *, Entry> Entries;
};

/// False if there is none, or if the driver is too old for it.
bool loadCubin(cuda::Module &Handle, std::string_view Cubin);
/// Gives an entry with no owner.
Programs::Entry findKernel(cuda::Module In, const char *Name,
                           const abi::Site *Where);

} // namespace gangway::runtime

#endif
