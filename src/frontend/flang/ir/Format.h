/// The formats that a kernel can print with.
#ifndef GANGWAY_FRONTEND_FLANG_IR_FORMAT_H
#define GANGWAY_FRONTEND_FLANG_IR_FORMAT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace gangway::fortran {

struct EditDescriptor {
  enum Kind : uint8_t {
    Text,
    Colon,
    // The kinds from here on each print an item of the output list.
    String,
    Integer,
    Logical,
    Fixed,
    Exponential,
    General,
  };

  Kind What = Text;
  std::string Literal = {};
  /// 0 asks for as few characters as possible.
  unsigned Width = 0;
  /// The number of digits, which is used as `printf` uses a precision.
  std::optional<unsigned> Digits = {};

  [[nodiscard]] bool takesItem() const { return What > Colon; }
};

/// A format with its repeat counts written out.
struct OutputFormat {
  /// Nothing if `Source` is malformed, or has what `printf` cannot do.
  static std::optional<OutputFormat> parse(llvm::StringRef Source);

  /// Moves `Position` past the next item's descriptor, and appends the text on
  /// the way. Null if the format takes no more items.
  const EditDescriptor *advance(size_t &Position, std::string &Text) const;
  /// The text that follows the last item.
  [[nodiscard]] std::string rest(size_t Position) const;

  std::vector<EditDescriptor> Edits;
  /// The position at which the format starts again if there are more items than
  /// descriptors.
  size_t Reversion = 0;
  /// `*(...)` starts again on the same line.
  bool IsUnlimited = false;
};

} // namespace gangway::fortran

#endif
