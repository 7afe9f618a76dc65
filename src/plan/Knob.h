#pragma once
#include <cstdlib>
inline long knob(const char *Name, long Default) {
  const char *Text = std::getenv(Name);
  return Text ? std::atol(Text) : Default;
}
