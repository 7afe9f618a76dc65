/// The command line of a tool that runs a program: options, then the program.
#ifndef GANGWAY_TOOLS_OPTIONS_H
#define GANGWAY_TOOLS_OPTIONS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

namespace gangway {

struct ToolArguments {
  /// The last value of each option that was given. A switch has an empty one.
  llvm::StringMap<llvm::StringRef> Options;
  char **Command = nullptr;
};

/// `Next` is what follows `gangway TOOL`. A value follows its option, or an
/// `=`. For `--help` it prints `Help`, and exits.
inline llvm::Expected<ToolArguments>
readArguments(char **Next, llvm::StringRef Tool, llvm::StringRef Help,
              llvm::ArrayRef<llvm::StringRef> Switches,
              llvm::ArrayRef<llvm::StringRef> WithValue) {
  const std::string SeeHelp = ("; see 'gangway " + Tool + " --help'").str();
  ToolArguments Result;
  while (*Next && **Next == '-') {
    const llvm::StringRef Word = *Next++;
    if (Word == "--")
      break;
    if (Word == "-h" || Word == "--help") {
      llvm::outs() << Help;
      std::exit(0);
    }
    auto [Option, Value] = Word.split('=');
    if (!is_contained(Switches, Word)) {
      if (!is_contained(WithValue, Option))
        return llvm::createStringError("unknown option '" + Word + "'" +
                                       SeeHelp);
      if (Word == Option && *Next)
        Value = *Next++;
      if (Value.empty())
        return llvm::createStringError("'" + Option + "' needs a value");
    }
    Result.Options[Option] = Value;
  }
  if (!*Next)
    return llvm::createStringError("no program to " + Tool + SeeHelp);
  Result.Command = Next;
  return Result;
}

} // namespace gangway

#endif
