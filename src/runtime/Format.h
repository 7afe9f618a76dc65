/// Formats text. It is inline, since the checker's library links nothing of the
/// runtime's.
#ifndef GANGWAY_RUNTIME_FORMAT_H
#define GANGWAY_RUNTIME_FORMAT_H

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gangway::runtime {

[[gnu::format(printf, 1, 2)]] inline std::string format(const char *Format,
                                                        ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  char *Text = nullptr;
  const int Length = vasprintf(&Text, Format, Arguments);
  va_end(Arguments);
  if (Length < 0)
    return Format;
  std::string Result(Text, Length);
  std::free(Text);
  return Result;
}

} // namespace gangway::runtime

#endif
