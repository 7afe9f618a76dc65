/// `gwcc`, `gwc++` and `gwfortran`: translate the flags, and become Clang or
/// Flang.
#include "link/Process.h"
#include "outline/Outline.h"
#include "tools/driver/Clangd.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/CudaLibraries.h"
#include "tools/driver/ForeignModules.h"
#include "tools/driver/FortranSources.h"
#include "tools/driver/Installation.h"
#include "tools/driver/Translate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace gangway;
using namespace gangway::driver;

namespace {

constexpr const char *Help = R"( [options] file...

Compiles and links OpenACC programs for NVIDIA GPUs and multicore CPUs.

Options:
  -acc[=TARGET,...]  Enable OpenACC. ACC_DEVICE_TYPE overrides the targets.
  -fopenacc          The same as -acc.
  -noacc             Ignore OpenACC directives.
  -gpu=VALUE,...     Choose how the GPU's code is made.
  -ta=TARGET[:VALUE]
                     The older spelling of -acc and -gpu. The targets are tesla,
                     nvidia, multicore and host.
  -Minfo[=accel]     Report schedules, data movement and serial loops.
  -fast              Optimise for this machine's CPU.
  -tp=CPU            Optimise for that CPU.
  -mp                Enable OpenMP on the host.
  -mp=gpu            Also run OpenMP's target regions on the device.
  -fsanitize=acc     Build for gangway check.
  -cuda              Link CUDA's runtime, and enable CUDA Fortran.
  -cudalib=LIB,...   Link CUDA's libraries, such as cublas and cufft.
  @FILE              Read more arguments from FILE.
  --clangd           Print a .clangd file, for editors of C and C++.
  --help             Print this text.
  --version          Print the versions of Gangway and LLVM.

Values of -acc=:
  gpu                Run on the GPU.
  multicore          Run on all cores.
  host               Run on one thread.

Values of -gpu=:
  ccXX               Add machine code for a GPU, such as cc90.
  ccnative           Add machine code for this machine's GPUs.
  ccall              Add machine code for all common GPUs.
  managed            Share the heap between the host and the GPU.
  pinned             Pin large arrays when they are allocated.
  fastmath           Use faster, less exact single-precision maths.
  nofma              Never fuse a multiplication and an addition.
  lineinfo           Keep source lines for NVIDIA's tools.
  tune               Add more schedules for 'gangway tune' to try.
  tuning:FILE        Take tuned schedules from FILE, not gangway.tune.
)";

constexpr const char *FortranHelp = R"(
Options for Fortran:
  -stdpar[=TARGET]   Run do concurrent on the device, with managed memory.
  -module DIR        Write .mod files to DIR, and look for them there.
  -Mpreprocess       Run the preprocessor, whatever the file's name.
  -Mfree, -Mfixed    Choose the source form, whatever the file's name.
  -Mextend           Read 132 columns of fixed form.
  -r8, -i8           Give default reals or integers 8 bytes.
)";

void printHelp(StringRef Name, Language Lang) {
  const bool IsFortran = Lang == Language::Fortran;
  outs() << "Usage: " << Name << Help << (IsFortran ? FortranHelp : "")
         << "\nTransformations to switch off:\n";
#define TRANSFORMATION(Flag, Meaning)                                          \
  outs() << "  -fno-acc-" << left_justify(Flag, 16) << "  " Meaning ".\n";
#include "region/Transformations.def"
  outs() << "\nThe other options of NVIDIA's compilers are understood too. All "
            "the rest go to\n"
         << (IsFortran ? "Flang" : "Clang") << ".\n";
}

Language languageOf(StringRef Name) {
  if (Name.contains("fortran") || Name.starts_with("pgf"))
    return Language::Fortran;
  return Name.contains("++") || Name == "pgCC" ? Language::Cxx : Language::C;
}

Error resolveNativeCapability(Request &R) {
  Expected<std::set<unsigned>> Found = findNativeCapabilities();
  if (!Found)
    return Found.takeError();
  if (Found->empty())
    R.Notes.emplace_back("'ccnative' found no GPU here; the code is built to "
                         "be finished on the GPU that runs it");
  R.Capabilities.merge(*Found);
  return Error::success();
}

/// Build systems tell compilers apart by this text.
Expected<int> printVersion(StringRef Name, const Request &R) {
  // They would take a mention of Clang for Clang. Meson takes the first number
  // for the version of the compiler that it has found.
  if (R.AsNvidia)
    outs() << "\n"
           << Name << " " << NvidiaMajor << "." << NvidiaMinor
           << "-0 64-bit target on x86-64 Linux\nGangway " GANGWAY_VERSION
              ", in place of NVIDIA Compilers and Tools\n";
  else
    outs() << Name << " on LLVM " LLVM_VERSION_STRING
           << " (Gangway) " GANGWAY_VERSION "\n";
  // libtool looks for this name, and then knows to use `-fpic` and `-Wl,`.
  if (R.ShortVersion)
    outs() << "It takes the flags of the Portland Group's compilers.\n";
  return R.AsNvidia ? 0 : become({compilerFor(R.Lang), "--version"});
}

} // namespace

int main(int Argc, const char **Argv) {
  const std::string Name = sys::path::filename(*Argv).str();
  const ExitOnError Check(Name + ": error: ");
  std::vector<std::string> Arguments =
      Check(expandResponseFiles({Argv + 1, Argv + Argc}));
  if (const char *Added = std::getenv(outline::FlagsVariable))
    for (const StringRef Flag : split(Added, '\n'))
      Arguments.push_back(Flag.str());
  const bool AsNvidia = Name.starts_with("nv") || Name.starts_with("pg");
  Request R = Check(parseCommandLine(languageOf(Name), AsNvidia, Arguments));

  if (R.Help) {
    printHelp(Name, R.Lang);
    return 0;
  }
  if (R.ForClangd) {
    printClangdSettings(R, outs());
    return 0;
  }
  Check(requireCompiler(R.Lang));
  if (R.Version)
    return Check(printVersion(Name, R));
  if (!R.Question.empty())
    return Check(become({compilerFor(Language::C), R.Question}));
  if (R.ChecksFlags)
    return 0;

  if (R.OpenAcc && R.NativeCapability && R.HasSources)
    Check(resolveNativeCapability(R));
  Check(checkFortranSources(R));
  if (R.Links)
    dropMissingCudaLibraries(R);
  if ((R.HasSources || usesCuda(R)) && !R.Quiet && !R.OnlyPreprocesses)
    for (const std::string &Note : R.Notes)
      errs() << Name << ": note: " << Note << "\n";
  const std::vector<std::string> IfItFails = Check(replaceForeignModules(R));
  if (IfItFails.empty())
    return Check(become(Check(translate(R))));
  const int Status = Check(run(Check(translate(R))));
  if (Status != 0)
    for (const std::string &Note : IfItFails)
      errs() << Name << ": note: " << Note << "\n";
  return Status;
}
