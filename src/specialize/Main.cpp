/// `gangway-specialize`: compiles a program's hot kernels again, for its cache.
///
/// The runtime starts it, with the jobs' bitcode as its standard input. The end
/// of its standard output tells the runtime that it has finished.
#include "abi/Release.h"
#include "abi/Specialization.h"
#include "codegen/nvptx/JointImage.h"
#include "installation/Locations.h"
#include "specialize/Specialize.h"
#include "specialize/Workers.h"
#include "specialize/fuse/Fuse.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>

using namespace llvm;
using namespace gangway;

namespace {

cl::OptionCategory Ours("Options");
cl::list<std::string>
    JobTexts(cl::Positional, cl::cat(Ours),
             cl::desc("<file;offset:bytes,...;kernel;facts;option;...>..."));
cl::opt<uint32_t> Release("release", cl::Required, cl::cat(Ours),
                          cl::desc("The program's release of Gangway"));
cl::opt<unsigned> Capability("cc", cl::Required, cl::cat(Ours),
                             cl::desc("The GPU's compute capability"));
cl::opt<std::string> Cache("cache", cl::Required, cl::cat(Ours),
                           cl::desc("The folder for the jobs' files"));
cl::opt<uint64_t> CacheBytes("cache-bytes", cl::Required, cl::cat(Ours),
                             cl::desc("The most that the folder may hold"));
cl::opt<std::string> Ptxas("ptxas", cl::cat(Ours),
                           cl::desc("The ptxas to use, if it exists"));
cl::list<std::string> Stages("gangway-print", cl::CommaSeparated, cl::cat(Ours),
                             cl::desc("Print device-ir or ptx"));

struct CacheJob : SpecializeJob {
  std::string Path;
};

Expected<CacheJob> parseJob(StringRef Text, StringRef Input) {
  enum Field : uint8_t { File, Inputs, Kernel, Facts, FirstOption };
  const SmallVector<StringRef> Fields(split(Text, ';'));
  if (Fields.size() < FirstOption)
    return createStringError("'" + Text + "' is not a job");
  CacheJob Job;
  for (const StringRef Fact : split(Fields[Facts], ','))
    to_integer(Fact, Job.Facts.emplace_back(abi::UnknownFact));
  for (const StringRef Place : split(Fields[Inputs], ',')) {
    size_t Start = 0;
    size_t Length = 0;
    to_integer(Place.split(':').first, Start);
    to_integer(Place.split(':').second, Length);
    Job.Bitcodes.push_back(Input.substr(Start, Length));
  }
  Job.Path = Cache + "/" + Fields[File].str();
  Job.Kernel = Fields[Kernel];
  // A trace has no kernel, and is the last input.
  if (Job.Kernel.empty()) {
    Job.Trace = Job.Bitcodes.back();
    Job.Bitcodes.pop_back();
  } else if (Job.Facts.size() < abi::FirstParameterFact) {
    return createStringError("'" + Text + "' lacks the launch's sizes");
  }
  Job.Capability = Capability;
  readImageOptions(ArrayRef(Fields).drop_front(FirstOption), Job.Opts);
  Job.Opts.Ptxas = Ptxas;
  Job.Opts.PrintStages.assign(Stages.begin(), Stages.end());
  return Job;
}

/// Holds until the process ends. Ranks that want one kernel then compile it
/// once. On a file system with no locks they each do, which is only slower.
void lockAgainstOtherRanks(const CacheJob &Job) {
  int File = -1;
  // Each job has a byte of its own, so that none waits for another.
  struct flock Own{};
  Own.l_type = F_WRLCK;
  Own.l_start = off_t(xxh3_64bits(Job.Path) % INT32_MAX);
  Own.l_len = 1;
  if (!sys::fs::openFileForWrite(Cache + "/lock", File, sys::fs::CD_OpenAlways))
    fcntl(File, F_SETLKW, &Own);
}

void report(Error E) {
  logAllUnhandledErrors(std::move(E), errs(), "gangway-specialize: error: ");
}

/// The file appears whole, or not at all.
void store(const CacheJob &Job, StringRef Image) {
  report(writeToOutput(Job.Path, [&](raw_ostream &Out) {
    Out << Image;
    return Error::success();
  }));
}

void runJob(const CacheJob &Job) {
  lockAgainstOtherRanks(Job);
  if (sys::fs::exists(Job.Path))
    return;
  if (Expected<std::string> Image =
          Job.Kernel.empty() ? fuseLaunches(Job) : specialize(Job))
    store(Job, *Image);
  else
    report(Image.takeError());
}

/// Removes what has not been used for longest.
void prune() {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(90);
  Policy.MaxSizeBytes = CacheBytes;
  // Each program lists the folder once.
  Policy.MaxSizeFiles = 4096;
  pruneCache(Cache, Policy);
}

} // namespace

int main(int Argc, const char **Argv) {
  leaveTheProgram();
  cl::HideUnrelatedOptions(Ours);
  cl::ParseCommandLineOptions(Argc, Argv, "Gangway's compiler at run time\n");
  const ExitOnError Check("gangway-specialize: error: ");
  if (Release != abi::ThisRelease)
    Check(createStringError(abi::askToCompileAgain("the program")));
  if (!sys::fs::can_execute(Ptxas))
    Ptxas = findGpuTools().Ptxas;
  if (Ptxas.empty())
    Check(createStringError("there is no ptxas; set CUDA_HOME to a toolkit"));

  const std::unique_ptr<MemoryBuffer> Input =
      Check(errorOrToExpected(MemoryBuffer::getSTDIN()));
  std::vector<CacheJob> Jobs;
  for (const std::string &Text : JobTexts)
    Jobs.push_back(Check(parseJob(Text, Input->getBuffer())));
  runInWorkers(
      Jobs.size(), [&](size_t N) { runJob(Jobs[N]); },
      [&](size_t N) { store(Jobs[N], recordFailure(Jobs[N])); });
  prune();
  return 0;
}
