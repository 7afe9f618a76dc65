/// Starting another program, and how it ended.
#ifndef GANGWAY_TOOLS_PROGRAMS_H
#define GANGWAY_TOOLS_PROGRAMS_H

#include <cerrno>
#include <optional>
#include <spawn.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace gangway {

/// In the form that `exec` takes. It points into `Command`.
inline std::vector<char *> pointersTo(const std::vector<std::string> &Command) {
  std::vector<char *> Pointers;
  Pointers.reserve(Command.size() + 1);
  for (const std::string &Word : Command)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

/// Looks for it on the PATH. If it gives nothing, `errno` says why.
inline std::optional<pid_t>
startProgram(char *const *Command,
             const posix_spawn_file_actions_t *Files = nullptr,
             const posix_spawnattr_t *Attributes = nullptr) {
  pid_t Child = 0;
  errno = posix_spawnp(&Child, *Command, Files, Attributes, Command, environ);
  return errno == 0 ? std::optional(Child) : std::nullopt;
}

/// What a shell would make of a status from `waitpid`.
inline int shellStatus(int Status) {
  constexpr int BySignal = 128;
  return WIFSIGNALED(Status) ? BySignal + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

} // namespace gangway

#endif
