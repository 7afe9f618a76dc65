/// The flags of GCC's OpenACC and of gfortran that Clang and Flang lack.
#ifndef GANGWAY_TOOLS_DRIVER_GCCFLAGS_H
#define GANGWAY_TOOLS_DRIVER_GCCFLAGS_H

#include "tools/driver/Request.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace gangway::driver {

/// Returns false if the argument is not one of them.
llvm::Expected<bool> takeGccFlag(llvm::StringRef Argument, Request &R);

} // namespace gangway::driver

#endif
