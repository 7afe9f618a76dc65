/// OpenMP's routines for devices and their memory, in terms of OpenACC's.
///
/// `-mp=gpu` links these ahead of LLVM's OpenMP library, which knows no device.
/// The devices are those of the current type, and the host comes after them.
#include "openacc.h"
#include "runtime/Launcher.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" int __kmpc_global_thread_num(void *);
extern "C" int __kmpc_omp_taskwait(void *, int);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace {

/// A rank may ask for the device with its local rank's number when there are
/// too few, and then shares one. From then on that number must not mean the
/// host.
constinit std::atomic<int> SharedNumber = -1;

int countDevices() {
  return std::max(acc_get_num_devices(acc_get_device_type()), SharedNumber + 1);
}
/// Whether the program has been told the host's number.
constinit std::atomic<bool> KnowsHost = false;

int numberOfHost() {
  KnowsHost = true;
  return countDevices();
}
int currentDevice() { return acc_get_device_num(acc_get_device_type()); }
void selectDevice(int Number) {
  acc_set_device_num(Number, acc_get_device_type());
}

[[noreturn]] void stop(const std::string &Message) {
  std::fprintf(stderr, "gangway: error: %s\n", Message.c_str());
  std::exit(EXIT_FAILURE);
}

/// -1 is `omp_initial_device`.
bool isHost(int64_t Number) { return Number == -1 || Number == countDevices(); }

/// Makes a device current for its own lifetime.
class OnDevice {
public:
  explicit OnDevice(int Number) : Changes(Number != Before) {
    if (Changes)
      selectDevice(Number);
  }
  ~OnDevice() {
    if (Changes)
      selectDevice(Before);
  }
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;

private:
  int Before = currentDevice();
  bool Changes;
};

struct Place {
  const void *Start;
  size_t Offset;
  int Device;

  [[nodiscard]] void *address() const {
    return const_cast<char *>(static_cast<const char *>(Start)) + Offset;
  }
};

void copy(const Place &To, const Place &From, size_t Bytes) {
  if (isHost(To.Device) && isHost(From.Device)) {
    std::memmove(To.address(), From.address(), Bytes);
  } else if (isHost(To.Device)) {
    const OnDevice Source(From.Device);
    acc_memcpy_from_device(To.address(), From.address(), Bytes);
  } else if (isHost(From.Device) || From.Device == To.Device) {
    const OnDevice Target(To.Device);
    (isHost(From.Device) ? acc_memcpy_to_device : acc_memcpy_device)(
        To.address(), From.address(), Bytes);
  } else {
    std::vector<char> Buffer(Bytes);
    const Place Between{Buffer.data(), 0, -1};
    copy(Between, From, Bytes);
    copy(To, Between, Bytes);
  }
}

/// A block within an array, with the outermost dimension first.
struct Block {
  Place Array;
  const size_t *Offsets;
  const size_t *Extents;

  /// Here a place's offset counts the rows of the dimensions taken so far.
  [[nodiscard]] Block row(size_t Index) const {
    const size_t Row = (Array.Offset * *Extents) + *Offsets + Index;
    return {{Array.Start, Row, Array.Device}, Offsets + 1, Extents + 1};
  }
  [[nodiscard]] Place firstElement(size_t Bytes) const {
    return {Array.Start, row(0).Array.Offset * Bytes, Array.Device};
  }
};

void copyBlock(const Block &To, const Block &From,
               std::span<const size_t> Volume, size_t ElementBytes) {
  if (Volume.size() == 1)
    return copy(To.firstElement(ElementBytes), From.firstElement(ElementBytes),
                Volume[0] * ElementBytes);
  for (size_t Index = 0; Index < Volume[0]; ++Index)
    copyBlock(To.row(Index), From.row(Index), Volume.subspan(1), ElementBytes);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

bool gangway_omp_is_device(int64_t Number) {
  if (isHost(Number) || Number == currentDevice() || Number == SharedNumber)
    return !isHost(Number);
  stop("a directive has 'device(" + std::to_string(Number) +
       ")', but the default device is " + std::to_string(currentDevice()) +
       " of " + std::to_string(countDevices()) +
       "; call omp_set_default_device first");
}

bool gangway_omp_await_tasks() {
  __kmpc_omp_taskwait(nullptr, __kmpc_global_thread_num(nullptr));
  return true;
}

int omp_get_num_devices() { return countDevices(); }
int omp_get_initial_device() { return numberOfHost(); }
int omp_get_device_num() { return numberOfHost(); }
int omp_get_default_device() { return currentDevice(); }

void omp_set_default_device(int Number) {
  if (const auto &Rank = gangway::runtime::placement();
      Rank && Number == Rank->LocalRank && Number >= countDevices()) {
    if (KnowsHost)
      stop("rank " + std::to_string(Rank->Rank) + " asks for device " +
           std::to_string(Number) + ", but there are only " +
           std::to_string(countDevices()) +
           "; take the number modulo omp_get_num_devices()");
    SharedNumber = Number;
  }
  if (isHost(Number))
    stop("the host cannot be the default device; give the directives "
         "'device(omp_get_initial_device())', or set ACC_DEVICE_TYPE=host");
  selectDevice(Number);
}

// For Fortran that does not use `omp_lib`.
int omp_get_num_devices_() { return countDevices(); }
int omp_get_initial_device_() { return numberOfHost(); }
int omp_get_default_device_() { return currentDevice(); }
void omp_set_default_device_(const int *Number) {
  omp_set_default_device(*Number);
}

void *omp_target_alloc(size_t Bytes, int Device) {
  if (isHost(Device))
    return std::malloc(Bytes);
  const OnDevice Chosen(Device);
  return acc_malloc(Bytes);
}

void omp_target_free(void *Address, int Device) {
  if (isHost(Device))
    return std::free(Address);
  const OnDevice Chosen(Device);
  acc_free(Address);
}

void *omp_get_mapped_ptr(void *Address, int Device) {
  if (isHost(Device))
    return Address;
  const OnDevice Chosen(Device);
  return acc_deviceptr(Address);
}

int omp_target_is_present(void *Address, int Device) {
  return omp_get_mapped_ptr(Address, Device) != nullptr;
}

int omp_target_is_accessible(void *Address, size_t /*Bytes*/, int Device) {
  return omp_get_mapped_ptr(Address, Device) == Address;
}

int omp_target_associate_ptr(void *Host, void *OnTarget, size_t Bytes,
                             size_t Offset, int Device) {
  if (isHost(Device))
    return -1;
  const OnDevice Chosen(Device);
  void *Address = Place{OnTarget, Offset, Device}.address();
  if (const void *Known = acc_deviceptr(Host))
    return Known == Address ? 0 : -1;
  acc_map_data(Host, Address, Bytes);
  return 0;
}

int omp_target_disassociate_ptr(void *Host, int Device) {
  if (isHost(Device))
    return -1;
  const OnDevice Chosen(Device);
  acc_unmap_data(Host);
  return 0;
}

int omp_target_memcpy(void *To, const void *From, size_t Bytes, size_t ToOffset,
                      size_t FromOffset, int ToDevice, int FromDevice) {
  copy({To, ToOffset, ToDevice}, {From, FromOffset, FromDevice}, Bytes);
  return 0;
}

int omp_target_memcpy_rect(void *To, const void *From, size_t ElementBytes,
                           int Rank, const size_t *Volume,
                           const size_t *ToOffsets, const size_t *FromOffsets,
                           const size_t *ToExtents, const size_t *FromExtents,
                           int ToDevice, int FromDevice) {
  // That asks how many dimensions there may be.
  if (!To && !From)
    return INT32_MAX;
  if (!To || !From || Rank < 1)
    return -1;
  copyBlock({{To, 0, ToDevice}, ToOffsets, ToExtents},
            {{From, 0, FromDevice}, FromOffsets, FromExtents},
            {Volume, static_cast<size_t>(Rank)}, ElementBytes);
  return 0;
}

// These run at once, so they need not read the dependences that come last.
int omp_target_memcpy_async(void *To, const void *From, size_t Bytes,
                            size_t ToOffset, size_t FromOffset, int ToDevice,
                            int FromDevice) {
  gangway_omp_await_tasks();
  return omp_target_memcpy(To, From, Bytes, ToOffset, FromOffset, ToDevice,
                           FromDevice);
}

int omp_target_memcpy_rect_async(void *To, const void *From,
                                 size_t ElementBytes, int Rank,
                                 const size_t *Volume, const size_t *ToOffsets,
                                 const size_t *FromOffsets,
                                 const size_t *ToExtents,
                                 const size_t *FromExtents, int ToDevice,
                                 int FromDevice) {
  gangway_omp_await_tasks();
  return omp_target_memcpy_rect(To, From, ElementBytes, Rank, Volume, ToOffsets,
                                FromOffsets, ToExtents, FromExtents, ToDevice,
                                FromDevice);
}
}
// NOLINTEND(readability-identifier-naming)
