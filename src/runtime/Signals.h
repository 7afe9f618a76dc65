/// Names the directive when a signal ends the program.
///
/// The program still dies of the signal, so shells, debuggers and core files
/// see what they would have. A signal that it handles or ignores is left alone.
#ifndef GANGWAY_RUNTIME_SIGNALS_H
#define GANGWAY_RUNTIME_SIGNALS_H

#include "abi/Abi.h"

namespace gangway::runtime {

void watchSignals();

/// Lets the calling thread report a kernel that overflows its stack. The memory
/// is never freed, so this is for threads that last.
void reserveSignalStack();

/// Records the directive to name after Ctrl-C. A site with no file forgets it.
void noteDirective(const abi::Site &Where);

} // namespace gangway::runtime

#endif
