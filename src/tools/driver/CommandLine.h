#ifndef GANGWAY_TOOLS_DRIVER_COMMANDLINE_H
#define GANGWAY_TOOLS_DRIVER_COMMANDLINE_H

#include "tools/driver/Request.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace gangway::driver {

/// Sorts the arguments into ours and Clang's. It reads Clang's own table of
/// options, so that an option's value is never taken for a flag or a file.
llvm::Expected<Request> parseCommandLine(Language Lang, bool AsNvidia,
                                         llvm::ArrayRef<std::string> Arguments);

} // namespace gangway::driver

#endif
