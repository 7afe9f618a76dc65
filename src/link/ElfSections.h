#ifndef GANGWAY_LINK_ELFSECTIONS_H
#define GANGWAY_LINK_ELFSECTIONS_H

#include "llvm/Object/ELF.h"

namespace gangway {

using SectionVisitor = llvm::function_ref<llvm::Error(
    const llvm::object::ELF64LEFile &, const llvm::object::ELF64LE::Shdr &)>;

/// Stops at the first error. Any file but 64-bit little-endian ELF has none.
llvm::Error forEachSection(llvm::StringRef File, SectionVisitor Visit);

/// The contents of the first section with that name; empty if there is none.
llvm::Expected<llvm::StringRef> readSection(llvm::StringRef File,
                                            llvm::StringRef Name);

} // namespace gangway

#endif
