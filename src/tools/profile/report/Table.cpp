#include "tools/profile/report/Table.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace llvm;

namespace gangway::profile {
namespace {

/// To three digits, in the largest unit that leaves a whole part. Each unit is
/// a thousand of the last.
std::string showScaled(double Value, ArrayRef<const char *> Units) {
  size_t Step = 0;
  for (; std::abs(Value) >= 999.5 && Step + 1 < Units.size(); ++Step)
    Value /= 1000;
  const double Size = std::abs(Value);
  const char *Style = Size < 9.995 ? "{0:f2} {1}" : "{0:f1} {1}";
  return formatv(Size >= 99.95 || Step == 0 ? "{0:f0} {1}" : Style, Value,
                 Units[Step]);
}

} // namespace

std::string showCell(const Cell &Value, Unit Of) {
  if (const auto *Text = std::get_if<std::string>(&Value))
    return *Text;
  const double X = std::get<double>(Value);
  if (Of == Unit::Limit && std::isinf(X))
    return "no limit";
  if (!std::isfinite(X))
    return "";
  switch (Of) {
  case Unit::Nanoseconds:
    return showScaled(X, {"ns", "us", "ms", "s"});
  case Unit::Bytes:
    return showScaled(X, {"B", "kB", "MB", "GB", "TB"});
  case Unit::BytesPerSecond:
    return showScaled(X, {"B/s", "kB/s", "MB/s", "GB/s"});
  case Unit::FlopsPerSecond:
    return showScaled(X, {"FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s"});
  case Unit::Percent:
    return formatv("{0:f1}%", X);
  case Unit::Factor:
  case Unit::Limit:
    return formatv("{0:f2}x", X);
  default:
    return formatv("{0:f0}", X);
  }
}

std::string showPlace(const std::string &File, Number Line) {
  if (File.empty())
    return "";
  return formatv("{0}:{1}", sys::path::filename(File), Line);
}

} // namespace gangway::profile
