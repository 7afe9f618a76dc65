#include "Harness.h"

#include <cstdlib>
#include <dlfcn.h>

namespace gangway::test {
namespace {

TEST(Process, NamingAGpuKeepsTheChosenDevice) {
  const acc_device_t Type = acc_get_device_type();
  acc_init(acc_device_nvidia);
  acc_set_device_num(5 % acc_get_num_devices(acc_device_nvidia),
                     acc_device_nvidia);
  EXPECT_EQ(acc_get_device_type(), Type);
  EXPECT_EQ(acc_get_num_devices(acc_device_radeon), 0);
  EXPECT_GT(acc_get_property(0, Type, acc_property_free_memory), 0);
  EXPECT_STREQ(
      acc_get_property_string(0, acc_device_emulated, acc_property_name),
      "Emulated GPU");
  EXPECT_STOPS(acc_set_device_num(1, acc_device_emulated),
               "emulated device 1, but the last is number 0");
}

void startWith(const char *Variable, const char *Value) {
  setenv(Variable, Value, 1);
  acc_init(acc_device_default);
}

TEST(Process, BadVariablesAreErrors) {
  EXPECT_STOPS(startWith("ACC_DEVICE_TYPE", "nvida"),
               "ACC_DEVICE_TYPE is 'nvida'");
  EXPECT_STOPS(startWith("ACC_NUM_CORES", "0"), "ACC_NUM_CORES is '0'");
  EXPECT_STOPS(startWith("NV_ACC_CUDA_HEAPSIZE", "64XB"), "must be a size");
}

void mapOnSmallDevice() {
  setenv("GANGWAY_EMULATED_MEMORY", "1k", 1);
  setenv("NV_ACC_NOTIFY", "3", 1);
  startWith("ACC_DEVICE_TYPE", " Emulated ");
  // The error must survive a destructor that calls the runtime.
  std::atexit([] { acc_wait_all(); });
  std::vector<char> A(2000);
  Directive D(Construct::Parallel, {clause(Action::CopyIn, A.data(), 0, 144)});
  D.launch([](auto &) {}, shape(2, 128));
  acc_create(&A[500], 1000);
}

TEST(Process, NotifiesAndRunsOutOfMemory) {
  EXPECT_STOPS(mapOnSmallDevice(),
               "upload emulated data  file=test.c function=main line=7 "
               "device=0 threadid=1 variable=a bytes=144\n"
               "launch emulated kernel  file=test.c function=main line=8 "
               "device=0 threadid=1 num_gangs=2 num_workers=1 "
               "vector_length=128 grid=2 block=128\n"
               "acc_create: error: out of device memory: the data needs 1000 "
               "bytes, and 880 are free");
}

TEST(Process, OtherReleasesAndDamagedCodeAreRefused) {
  abi::Module M = defaultModule();
  ++M.Release;
  EXPECT_STOPS(__gw_register(&M),
               "'test.c' was built by another release.*compile this again");
  M = defaultModule();
  M.Image = "not an image at all, but long enough";
  EXPECT_STOPS(__gw_register(&M), "is damaged");
}

TEST_F(SeparateMemory, DeclaredGlobalsLastAsLongAsTheirModule) {
  static int Table = 6;
  static const abi::Global Global{"table", &Table, sizeof Table,
                                  nullptr, 1,      Action::CopyIn};
  static const abi::Module M = makeModule("declares", nullptr, &Global);
  __gw_register(&M);
  acc_delete_finalize(&Table, sizeof Table);
  Table = 0;
  acc_update_self(&Table, sizeof Table);
  EXPECT_EQ(Table, 6);
  __gw_unregister(&M);
  EXPECT_FALSE(acc_is_present(&Table, sizeof Table));
}

TEST_F(SeparateMemory, LibraryWithItsOwnCopySharesTheTable) {
  void *Library = dlopen(GANGWAY_TEST_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(Library, nullptr) << dlerror();
  int Value = 0;
  reinterpret_cast<void (*)(int *)>(dlsym(Library, "mapInLibrary"))(&Value);
  dlclose(Library);
  EXPECT_TRUE(acc_is_present(&Value, sizeof Value));
  acc_delete(&Value, sizeof Value);
}

} // namespace
} // namespace gangway::test
