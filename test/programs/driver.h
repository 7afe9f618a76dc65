// Calls CUDA's driver as a program's own CUDA code would, with no toolkit.
#ifndef GANGWAY_TEST_DRIVER_H
#define GANGWAY_TEST_DRIVER_H

#include <dlfcn.h>
#include <openacc.h>

static inline void *driver_function(const char *name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

// The parameters' types go in brackets. It gives CUDA's code, 0 for success.
#define CUDA(name, parameters, ...) ((int(*) parameters)driver_function(#name))(__VA_ARGS__)

static inline int on_mock(void) { return driver_function("mockCalls") != NULL; }

// How often the mock driver has seen a call.
static inline int mock_calls(const char *name) { return CUDA(mockCalls, (const char *), name); }

#endif
