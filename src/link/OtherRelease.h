#ifndef GANGWAY_LINK_OTHERRELEASE_H
#define GANGWAY_LINK_OTHERRELEASE_H

#include "link/Process.h"

namespace gangway {

/// Gives an error that names the first object, archive member or shared library
/// of a link that another release of Gangway built. The linker would only
/// report undefined symbols, or nothing.
///
/// It does not look into bitcode, thin archives or linker scripts. The runtime
/// refuses what they bring in when the program starts.
llvm::Error refuseOtherReleases(const Command &Link);

} // namespace gangway

#endif
