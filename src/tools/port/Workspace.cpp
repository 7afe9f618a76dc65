#include "tools/port/Workspace.h"

#include "installation/Locations.h"
#include "outline/Outline.h"
#include "tools/Files.h"
#include "tools/Programs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace gangway::port {
namespace {

constexpr auto Poll = std::chrono::milliseconds(2);

volatile std::sig_atomic_t Interrupted = 0;

bool isSource(const fs::path &File) {
  static const Regex Suffix(
      "^\\.(c|cc|cpp|cxx|c\\+\\+|f|for|ftn|f[0-9][0-9]|fpp|fypp)$",
      Regex::IgnoreCase);
  return Suffix.match(File.extension().string());
}

/// What CMake has configured in a folder names the original by its full path.
bool isCMakes(const fs::path &File) {
  std::error_code Ignored;
  return is_contained<StringRef>(
             {"CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"},
             File.filename().string()) &&
         fs::exists(File.parent_path() / "CMakeCache.txt", Ignored);
}

} // namespace

std::string contentsOf(const std::string &Path) {
  const auto Text = MemoryBuffer::getFile(Path);
  return Text ? (*Text)->getBuffer().str() : "";
}

Workspace::~Workspace() {
  std::error_code Ignored;
  if (!Root.empty())
    fs::remove_all(Root, Ignored);
}

/// A link must not let a build or a run write to the original.
std::error_code Workspace::copyLink(const fs::path &Link,
                                    const fs::path &To) const {
  std::error_code Why;
  const fs::path Real = fs::weakly_canonical(
      Link.parent_path() / fs::read_symlink(Link, Why), Why);
  if (const fs::path Inside = Real.lexically_relative(Original);
      !Why && *Inside.begin() != "..")
    fs::create_symlink(Copy / Inside, To, Why);
  else if (fs::is_regular_file(Real, Why))
    fs::copy_file(Real, To, Why);
  else
    fs::create_symlink(Real, To, Why);
  return Why;
}

/// Keeps the files' times, so that a build does not make its own files again.
std::error_code Workspace::copyFolder(const fs::path &From,
                                      const fs::path &To) const {
  std::error_code Why;
  fs::create_directory(To, Why);
  for (fs::directory_iterator Each(From, Why), End; !Why && Each != End;
       Why ? Each : Each.increment(Why)) {
    const fs::path Target = To / Each->path().filename();
    if (Target.filename() == "CMakeCache.txt")
      progress("CMake's files in '" + From.string() +
               "' are not copied, so the build must run cmake");
    if (Target.filename() == ".git" || Each->path() == Root || isCMakes(*Each))
      continue;
    if (Each->is_symlink(Why)) {
      Why = copyLink(*Each, Target);
    } else if (Each->is_directory(Why)) {
      Why = copyFolder(*Each, Target);
    } else if (Each->is_regular_file(Why) &&
               fs::copy_file(*Each, Target, Why)) {
      fs::permissions(Target, fs::perms::owner_write, fs::perm_options::add,
                      Why);
      fs::last_write_time(Target, Each->last_write_time(Why), Why);
    }
  }
  return Why;
}

bool Workspace::isInterrupted() { return Interrupted != 0; }

double Workspace::secondsUsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

void Workspace::progress(const Twine &What) const {
  errs() << format("gangway port: [%3.0f s] ", secondsUsed()) << What << "\n";
}

Error Workspace::open() {
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    std::signal(Signal, [](int) { Interrupted = 1; });
  SmallString<128> Made;
  if (const std::error_code Why =
          sys::fs::createUniqueDirectory("gangway-port", Made))
    return cannot("make", "a temporary folder", Why);
  std::error_code Why;
  Root = outline::realPath(Made);
  Bin = fs::path(outline::realPath("/proc/self/exe"))
            .parent_path()
            .parent_path()
            .parent_path() /
        "bin";
  Original = fs::current_path(Why);
  Copy = Root / "copy";
  if (!Why)
    Why = copyFolder(Original, Copy);
  if (Why)
    return cannot("copy", Original.string(), Why);
  fs::current_path(Copy, Why);
  setenv("PWD", Copy.c_str(), 1);
  return Why ? cannot("enter", Copy.string(), Why) : standInForCompilers();
}

Error Workspace::standInForCompilers() {
  const std::string Folder = scratch("bin");
  const std::string Path =
      Bin.string() + ":" +
      (std::getenv("PATH") ? std::getenv("PATH") : "/usr/bin:/bin");
  if (const std::error_code Why = sys::fs::create_directory(Folder))
    return cannot("create", Folder, Why);
  for (const auto &[Ours, Names] :
       {std::pair("gwcc", "cc gcc clang icc icx nvc pgcc"),
        std::pair("gwc++", "c++ CC g++ clang++ icpc icpx nvc++ pgc++"),
        std::pair("gwfortran", "f77 f90 f95 ftn gfortran flang flang-new ifort "
                               "ifx nvfortran pgf90 pgfortran")})
    for (const StringRef Name : split(Names, ' ')) {
      const std::string Script = (Folder + "/" + Name).str();
      if (Error Failure = writeFile(Script, [&](raw_ostream &Out) {
            Out << "#!/bin/sh\nPATH=" << shellWord(Path) << "\nexec "
                << shellWord((Bin / Ours).string()) << " \"$@\"\n";
            return Error::success();
          }))
        return Failure;
      std::ignore = sys::fs::setPermissions(Script, sys::fs::owner_all);
    }
  setenv("PATH", (Folder + ":" + Path).c_str(), 1);
  for (const char *Mpi : {"OMPI_", "MPICH_"})
    for (const auto &[Name, Ours] :
         {std::pair("CC", "gwcc"), std::pair("CXX", "gwc++"),
          std::pair("FC", "gwfortran")})
      setenv((std::string(Mpi) + Name).c_str(), Ours, 1);
  // A cache would give back an object that was built with other flags.
  setenv("CCACHE_DISABLE", "1", 1);
  return Error::success();
}

std::string Workspace::inCopy(std::string Text) const {
  const std::string From = Original;
  for (size_t At = 0; (At = Text.find(From, At)) != std::string::npos; ++At)
    if (const char Next = Text[At + From.size()];
        !isAlnum(Next) && !StringRef("-_.").contains(Next)) {
      Text.replace(At, From.size(), Copy);
      At += Copy.string().size() - 1;
    }
  return Text;
}

Workspace::Stamps Workspace::stamps() const {
  Stamps All;
  std::error_code Why;
  for (fs::recursive_directory_iterator Each(Copy, Why), End; Each != End;
       Each.increment(Why))
    if (!Each->is_symlink(Why) && Each->is_regular_file(Why))
      All[*Each] = Each->last_write_time(Why);
  return All;
}

Expected<Run> Workspace::execute(const std::vector<std::string> &Command) {
  const std::string Output = scratch("output");
  const std::string Errors = scratch("errors");
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  // Each run reads a redirected file from its start.
  posix_spawn_file_actions_addopen(&Files, 0,
                                   sys::fs::is_regular_file("/proc/self/fd/0")
                                       ? "/proc/self/fd/0"
                                       : "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, 1, Output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&Files, 2, Errors.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  // In a group of its own, all that it starts can be stopped together.
  posix_spawnattr_t Group;
  posix_spawnattr_init(&Group);
  posix_spawnattr_setflags(&Group, POSIX_SPAWN_SETPGROUP);
  const double Began = secondsUsed();
  const std::optional<pid_t> Started =
      startProgram(pointersTo(Command).data(), &Files, &Group);
  const std::error_code Why = errnoAsErrorCode();
  posix_spawn_file_actions_destroy(&Files);
  posix_spawnattr_destroy(&Group);
  if (!Started)
    return cannot("run", Command[0], Why);
  const pid_t Child = *Started;
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    if (isInterrupted() || secondsUsed() > Budget) {
      kill(-Child, SIGTERM);
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      kill(-Child, SIGKILL);
      waitpid(Child, &Status, 0);
      return createStringError(
          isInterrupted()
              ? "interrupted"
              : "the time is up; give a smaller run, or a larger --budget");
    }
    std::this_thread::sleep_for(Poll);
  }
  return Run{shellStatus(Status),
             secondsUsed() - Began,
             contentsOf(Output),
             contentsOf(Errors),
             {}};
}

Expected<Run> Workspace::build(const std::string &Flags) {
  // A build cannot see that the flags have changed, so all must look new.
  const Stamps Before = stamps();
  std::error_code Ignored;
  for (const fs::path &File : make_first_range(Before))
    if (isSource(File))
      fs::last_write_time(File, fs::file_time_type::clock::now(), Ignored);
  const std::string All =
      join(split(Flags, ' '), "\n") + "\n-fpass-plugin=" +
      (Bin.parent_path() / "lib/gangway/GangwayClock.so").string();
  setenv(outline::FlagsVariable, All.c_str(), 1);
  Expected<Run> Done = execute({"/bin/sh", "-c", inCopy(BuildCommand)});
  unsetenv(outline::FlagsVariable);
  return Done;
}

Expected<Run> Workspace::run(std::vector<std::string> Command) {
  for (std::string &Word : Command)
    Word = inCopy(Word);
  const Stamps Before = stamps();
  Expected<Run> Done = execute(Command);
  std::error_code Ignored;
  for (const auto &[File, Time] : stamps()) {
    if (const auto Known = Before.find(File);
        Known != Before.end() && Known->second == Time)
      continue;
    const fs::path Name = File.lexically_relative(Copy);
    if (Done)
      Done->Files[Name] = contentsOf(File);
    // A program may append to its output, or restart from it.
    fs::remove(File, Ignored);
    fs::copy_file(Original / Name, File, Ignored);
  }
  return Done;
}

} // namespace gangway::port
