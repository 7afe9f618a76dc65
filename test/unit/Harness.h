/// Stands in for the compiler: calls the ABI with hand-written kernels.
///
/// The tests run once for each `ACC_DEVICE_TYPE`; for `nvidia`, on a mock.
#ifndef GANGWAY_TEST_UNIT_HARNESS_H
#define GANGWAY_TEST_UNIT_HARNESS_H

#include "abi/Overlap.h"
#include "abi/Primitives.h"
#include "openacc.h"

#include <algorithm>
#include <array>
#include <functional>
#include <gtest/gtest.h>
#include <vector>

namespace gangway::test {

using abi::Action;
using abi::Construct;

abi::Item clauseOnDims(Action What, void *Base, int64_t ElementBytes,
                       std::vector<abi::Dim> Dims, uint32_t Flags = 0,
                       const char *Name = "a");

/// A clause on `Length` elements from `Lower`.
template <typename T>
abi::Item clause(Action What, T *Base, int64_t Lower, int64_t Length,
                 uint32_t Flags = 0, const char *Name = "a") {
  return clauseOnDims(What, const_cast<std::remove_const_t<T> *>(Base),
                      sizeof(T), {{Lower, Length, sizeof(T)}}, Flags, Name);
}

/// A GPU kernel's start and step in a loop that strides over the grid.
int64_t firstIndex();
int64_t indexStep();

abi::Module makeModule(const char *Id, const void *Image,
                       const abi::Global *Global = nullptr,
                       uint32_t Targets = 0);

/// The module of all kernels, unless one names another.
const abi::Module &defaultModule();

/// A directive at `test.c:7`, which ends with the scope.
class Directive {
public:
  explicit Directive(Construct Kind, std::vector<abi::Item> Clauses = {},
                     int64_t Async = abi::AsyncSync,
                     const std::vector<int64_t> &Waits = {},
                     bool Enabled = true);
  Directive(const Directive &) = delete;
  Directive &operator=(const Directive &) = delete;
  ~Directive() { __gw_end(Handle); }

  template <typename T> T *device(size_t Index) const {
    return static_cast<T *>(Items[Index].Device);
  }

  using Body = std::function<void(const abi::ArgumentHeader &)>;
  /// Each lane of a GPU, or each gang of a CPU, calls `Work`.
  void launch(Body Work, const abi::Launch &Shape, uint32_t Flags = 0,
              const abi::Module &Owner = defaultModule());
  /// Calls `Work` once.
  void serial(std::function<void()> Work, uint32_t Flags = 0,
              const abi::Module &Owner = defaultModule());

  std::vector<abi::Item> Items;
  abi::Region *Handle;
};

/// A directive with no body.
void standalone(Construct Kind, std::vector<abi::Item> Clauses,
                int64_t Async = abi::AsyncSync);

abi::Launch shape(int64_t Blocks, uint32_t Lanes);

/// An image with PTX for the mock, and lists of names that each end in a NUL.
const void *makeImage(const std::string &Ptx, const std::string &Covers,
                      const std::string &Exports = "",
                      const std::string &Imports = "");

/// Fixtures for tests that need some kind of device.
template <acc_device_t... Types> class On : public testing::Test {
  void SetUp() override {
    if (((acc_get_device_type() != Types) && ...))
      GTEST_SKIP();
  }
};
using SeparateMemory = On<acc_device_nvidia, acc_device_emulated>;
using Cpu = On<acc_device_multicore, acc_device_host>;
using Multicore = On<acc_device_multicore>;
using Emulated = On<acc_device_emulated>;
using Nvidia = On<acc_device_nvidia>;

#define EXPECT_STOPS(Statement, Pattern)                                       \
  EXPECT_EXIT(Statement, testing::ExitedWithCode(1), Pattern)

} // namespace gangway::test

#endif
