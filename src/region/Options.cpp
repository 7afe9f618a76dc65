#include "region/Options.h"

#include "llvm/ADT/STLExtras.h"

namespace gangway {

bool Options::allows(std::string_view Transformation) const {
  [[maybe_unused]] static constexpr std::string_view Known[] = {
#define TRANSFORMATION(Name, Effect) Name,
#include "region/Transformations.def"
  };
  assert(llvm::is_contained(Known, Transformation) && "it has a flag");
  return !llvm::is_contained(Disabled, Transformation);
}

} // namespace gangway
