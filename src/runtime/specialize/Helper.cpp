#include "runtime/specialize/Helper.h"

#include "abi/Release.h"
#include "runtime/Format.h"
#include "runtime/Settings.h"
#include "runtime/devices/nvidia/Images.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <map>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gangway::runtime {
namespace {

using abi::PartKind;
using Words = std::vector<std::string>;

/// The places in `PartKind::Tools`.
enum Tool : uint8_t { Specializer, Ptxas };

std::string pathOf(Tool Which, const void *Image) {
  const auto Paths = namesOf(Image, PartKind::Tools);
  return std::string(Which < Paths.size() ? Paths[Which] : "");
}

/// Writes each image's bitcode to `Input` once, and each trace.
Words describeJobs(const std::vector<HelperJob> &Jobs, int Input) {
  Words Texts;
  std::map<const char *, off_t> Offsets;
  for (const HelperJob &Job : Jobs) {
    std::vector<std::string_view> Parts;
    Parts.reserve(Job.Images.size() + 1);
    for (const void *Image : Job.Images)
      Parts.push_back(partsOf(Image, PartKind::Specializable).front());
    if (!Job.Trace.empty())
      Parts.emplace_back(Job.Trace);
    std::string Text = Job.Result.File + ";";
    for (const std::string_view Part : Parts) {
      const auto [Place, IsNew] =
          Offsets.try_emplace(Part.data(), lseek(Input, 0, SEEK_CUR));
      if (IsNew &&
          write(Input, Part.data(), Part.size()) != ssize_t(Part.size()))
        return {};
      Text += format("%ld:%zu,", Place->second, Part.size());
    }
    Text.back() = ';';
    Text.append(Job.Kernel)
        .append(";")
        .append(abi::printFacts(Job.Result.Assumed));
    for (const std::string_view Option :
         namesOf(Job.Images[0], PartKind::Options))
      Text.append(";").append(Option);
    Texts.push_back(std::move(Text));
  }
  lseek(Input, 0, SEEK_SET);
  return Texts;
}

/// Only what finds `ptxas` and its libraries, so that no profiler follows it.
Words environment() {
  Words Kept;
  for (const char *Name :
       {"PATH", "CUDA_HOME", "CUDA_PATH", "TMPDIR", "LD_LIBRARY_PATH"})
    if (const char *Value = std::getenv(Name))
      Kept.push_back(std::string(Name) + "=" + Value);
  return Kept;
}

std::vector<char *> pointersTo(Words &All) {
  std::vector<char *> Pointers;
  for (std::string &Word : All)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

/// The process hands over to its child and ends at once. It is reaped here, so
/// that the program's own `wait` never sees it.
void spawn(Words Command, int Input, int Output) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Files, Output, STDOUT_FILENO);
  // A user who waits for it may also hear why it fails.
  if (settings().Specializes < Specializing::Wait)
    posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, "/dev/null",
                                     O_WRONLY, 0);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  sigset_t All;
  sigfillset(&All);
  posix_spawnattr_setsigdefault(&Attributes, &All);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGDEF);
  Words Variables = environment();
  pid_t Child = 0;
  const int Failure =
      posix_spawn(&Child, Command[0].c_str(), &Files, &Attributes,
                  pointersTo(Command).data(), pointersTo(Variables).data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure == 0)
    TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0));
}

} // namespace

std::string Helper::find(const void *Image) {
  std::error_code Ignored;
  const std::filesystem::path Program =
      std::filesystem::read_symlink("/proc/self/exe", Ignored);
  std::string Beside = Program.parent_path() / abi::SpecializerName;
  // In a folder such as /tmp, anyone could have put a file beside the program.
  if (struct stat Its{}, Ours{}; lstat(Beside.c_str(), &Its) == 0 &&
                                 stat(Program.c_str(), &Ours) == 0 &&
                                 Its.st_uid == Ours.st_uid)
    return Beside;
  const std::string Built = pathOf(Specializer, Image);
  return access(Built.c_str(), X_OK) == 0 ? Built : "";
}

Helper::Helper(const std::string &Path, const KernelCache &Cache,
               uint32_t Capability, std::vector<HelperJob> Wanted)
    : Jobs(std::move(Wanted)) {
  const int Input = memfd_create("gangway-bitcode", MFD_CLOEXEC);
  if (std::array<int, 2> Ends{};
      Input >= 0 && pipe2(Ends.data(), O_CLOEXEC) == 0) {
    Words Command{Path,
                  format("--release=%u", abi::ThisRelease),
                  format("--cc=%u", Capability),
                  "--cache=" + Cache.folder(),
                  format("--cache-bytes=%lu", settings().KernelCacheBytes),
                  "--ptxas=" + pathOf(Ptxas, Jobs.front().Images[0])};
    for (std::string &Job : describeJobs(Jobs, Input))
      Command.push_back(std::move(Job));
    spawn(std::move(Command), Input, Ends[1]);
    Pipe = Ends[0];
    close(Ends[1]);
  }
  close(Input);
}

Helper::~Helper() { close(Pipe); }

bool Helper::hasEnded(bool Waits) const {
  pollfd End{Pipe, 0, 0};
  return Pipe < 0 || TEMP_FAILURE_RETRY(poll(&End, 1, Waits ? -1 : 0)) != 0;
}

} // namespace gangway::runtime
