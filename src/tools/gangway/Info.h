#ifndef GANGWAY_TOOLS_GANGWAY_INFO_H
#define GANGWAY_TOOLS_GANGWAY_INFO_H

namespace gangway {

/// Lists the compilers, the devices and what is wrong with either, on standard
/// output.
void printInfo();

} // namespace gangway

#endif
