#ifndef GANGWAY_TOOLS_PORT_VECTORS_H
#define GANGWAY_TOOLS_PORT_VECTORS_H

#include "tools/port/Program.h"

namespace gangway::port {

/// Where a local `std::vector` only owns the memory of one pointer, describes
/// that pointer as allocated. A standard data clause can then name the data.
///
///   std::vector<double> v(n);   =>   double *p = new double[n]();
///   double *p = v.data();
void adoptVectors(const Program &P, Node &Body);

} // namespace gangway::port

#endif
