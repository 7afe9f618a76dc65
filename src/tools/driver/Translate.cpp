#include "tools/driver/Translate.h"

#include "abi/Abi.h"
#include "abi/Specialization.h"
#include "link/LinkerWrapper.h"
#include "link/Process.h"
#include "tools/driver/CudaLibraries.h"
#include "tools/driver/ForeignModules.h"
#include "tools/driver/Installation.h"
#include "tools/driver/Mpi.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gangway::driver {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments &To, std::initializer_list<std::string> More) {
  To.insert(To.end(), More);
}

bool trapsOnHost(const Request &R) {
  return any_of(R.FloatModes,
                [](StringRef Mode) { return Mode.starts_with("trap_"); });
}

/// The options of `region/Options.h`.
Arguments passOptions(const Request &R) {
  Arguments Options;
  if (trapsOnHost(R))
    Options.emplace_back("-gangway-traps");
  if (!R.OpenAcc)
    return Options;
  uint32_t Targets =
      R.Targets ? R.Targets : abi::TargetGpu | abi::TargetMulticore;
  if (R.Pinned)
    Targets |= abi::TargetPinned;
  Options.push_back("-gangway-targets=" + std::to_string(Targets));
  for (const unsigned Capability : R.Capabilities)
    Options.push_back("-gangway-cc=" + std::to_string(Capability));
  if (R.Managed.value_or(false) && (Targets & abi::TargetGpu))
    Options.emplace_back("-gangway-managed");
  if (R.Report)
    Options.emplace_back("-gangway-report");
  if (is_contained(R.Forwarded, "-w"))
    Options.emplace_back("-gangway-quiet");
  if (R.Sanitize)
    Options.emplace_back("-gangway-sanitize");
  if (R.FastMath)
    Options.emplace_back("-gangway-fast-math");
  if (R.LineInfo.value_or(R.DebugInfo))
    Options.emplace_back("-gangway-line-info");
  if (R.TuneWidely)
    Options.emplace_back("-gangway-tune");
  if (!R.TuningFile.empty())
    Options.push_back("-gangway-tuning-file=" + R.TuningFile);
  // That step also fuses their multiply-adds.
  if (is_contained(R.Forwarded, "-ffp-contract=off"))
    Options.emplace_back("-gangway-no=complex-products");
  for (const std::string &Name : R.Disabled)
    Options.push_back("-gangway-no=" + Name);
  Options.push_back("-gangway-specializer=" +
                    gangwayFile(abi::SpecializerName));
  const GpuTools Tools = findGpuTools();
  if (!Tools.MathLibrary.empty())
    Options.push_back("-gangway-math-library=" + Tools.MathLibrary);
  if (!Tools.Ptxas.empty())
    Options.push_back("-gangway-ptxas=" + Tools.Ptxas);
  return Options;
}

/// What build systems and sources tell NVIDIA's compilers by.
void addNvidiaMacros(Arguments &To) {
  add(To, {"-D__NVCOMPILER", "-D__NVCOMPILER_LLVM__", "-D__PGI"});
  for (const auto &[Modern, Old, Number] :
       {std::tuple("_MAJOR__=", "__=", NvidiaMajor),
        std::tuple("_MINOR__=", "_MINOR__=", NvidiaMinor),
        std::tuple("_PATCHLEVEL__=", "_PATCHLEVEL__=", 0U)})
    add(To, {("-D__NVCOMPILER" + Twine(Modern) + Twine(Number)).str(),
             ("-D__PGIC" + Twine(Old) + Twine(Number)).str()});
}

/// Takes the old C and the C++ with `restrict` that nvc takes.
void addLaxDialect(const Request &R, Arguments &To) {
  if (R.HasCxxSources)
    add(To, {RestrictInCxx});
  // A variable that a header defines is one variable.
  if (R.AsNvidia)
    add(To, {"-fcommon"});
  if (R.WarningsAreErrors)
    return;
  for (const std::string Warning :
       {"implicit-function-declaration", "implicit-int", "int-conversion",
        "incompatible-pointer-types", "incompatible-function-pointer-types",
        "return-mismatch", "c++11-narrowing", "register",
        "reserved-user-defined-literal",
        "missing-template-arg-list-after-template-kw"})
    add(To, {"-Wno-error=" + Warning});
}

/// What both front ends are told of OpenMP: see `frontend/openmp/Respell.h`.
Arguments openMpOptions(const Request &R) {
  Arguments Options;
  if (R.OpenMpOnGpu)
    add(Options, {"openmp-offload"});
  if (R.OpenMpOnGpu && R.Managed.value_or(false))
    add(Options, {"openmp-unified"});
  if (R.IgnoresOpenAcc)
    add(Options, {"ignore-openacc"});
  return Options;
}

void addClangPlugins(const Request &R, Arguments &To) {
  for (const std::string &Option : openMpOptions(R))
    add(To, {"-fplugin-arg-gangway-" + Option});
  // `-fplugin` loads a library in time for its options to be known.
  for (const char *Name : {"GangwayClang.so", "GangwayPasses.so"})
    add(To, {"-fplugin=" + gangwayFile(Name),
             "-fpass-plugin=" + gangwayFile(Name)});
  // A plain `-mllvm` would reach the assembler and the linker too.
  for (const std::string &Option : passOptions(R))
    add(To, {"-Xclang", "-mllvm", "-Xclang", Option});
  if (!R.StackArrays)
    add(To, {"-Xclang", "-mllvm", "-Xclang", "-gangway-heap-arrays"});
}

Arguments compileArguments(const Request &R) {
  Arguments Result = sourceArguments(R);
  if (R.Fast)
    add(Result, {"-march=native", "-fno-math-errno"});
  if (!R.OpenAcc) {
    // The plugin also forgives lax source that no flag of Clang's covers.
    add(Result, {"-fplugin=" + gangwayFile("GangwayClang.so"),
                 "-fplugin-arg-gangway-no-directives"});
    if (trapsOnHost(R))
      add(Result, {"-ffp-exception-behavior=maytrap"});
    return Result;
  }
  if (!R.OptimizationChosen && !R.DebugInfo)
    add(Result, {"-O2"});
  // Findings in a routine name its parameters.
  if (R.Sanitize)
    add(Result, {"-fno-discard-value-names"});
  addClangPlugins(R, Result);
  return Result;
}

/// This also loads a library in time for its action and its options. Autoconf
/// would take Flang's `-load`, in the output of `-v`, for a library.
void loadInFlang(StringRef Name, Arguments &To) {
  add(To, {"-fpass-plugin=" + gangwayFile(Name)});
}

void addFlangPlugins(const Request &R, Arguments &To) {
  // Without OpenACC it only forgives lax source.
  loadInFlang("GangwayFlang.so", To);
  add(To, {"-Xflang", "-plugin", "-Xflang", "gangway"});
  if (R.StackArrays)
    add(To, {"-Xflang", "-mllvm", "-Xflang", "-gangway-stack-arrays"});
  if (!R.OpenAcc && !trapsOnHost(R))
    return;
  loadInFlang("GangwayPasses.so", To);
  for (const std::string &Option : passOptions(R))
    add(To, {"-Xflang", "-mllvm", "-Xflang", Option});
  // Flang takes from this only the routines that a file calls.
  add(To, {"-Xflang", "-mlink-builtin-bitcode", "-Xflang",
           gangwayFile("include/openacc_curand.bc")});
  if (R.StandardParallelism)
    add(To, {"-Xflang", "-mllvm", "-Xflang", "-gangway-stdpar"});
  if (R.Cuda)
    add(To, {"-D_CUDA", "-Xflang", "-mllvm", "-Xflang", "-gangway-cuda"});
  for (const std::string &Option : openMpOptions(R))
    add(To, {"-Xflang", "-mllvm", "-Xflang", "-gangway-" + Option});
}

/// Meson reads a macro's value from between two marks, and misses them once
/// Flang's preprocessor has indented them for fixed form.
bool isMesonProbe(const Request &R) {
  if (!R.OnlyPreprocesses || R.Sources.size() != 1 ||
      !sys::fs::is_regular_file(R.Sources[0]))
    return false;
  const auto File = MemoryBuffer::getFile(R.Sources[0]);
  return File &&
         (*File)->getBuffer().contains("MESON_GET_DEFINE_DELIMITER_START");
}

/// Flang warns of flags that a link does not use.
Arguments fortranArguments(const Request &R) {
  if (!R.HasSources)
    return {};
  Arguments Result = {"-fintrinsic-modules-path", gangwayFile("include")};
  if (R.Fast)
    add(Result, {"-march=native"});
  if (R.AsNvidia)
    addNvidiaMacros(Result);
  if (R.OpenAcc && !R.OptimizationChosen && !R.DebugInfo)
    add(Result, {"-O2"});
  if (R.OpenAcc)
    add(Result, {"-fopenacc", "-U_OPENACC"});
  if (R.OpenAcc && !R.IgnoresOpenAcc)
    add(Result, {"-D_OPENACC=202506"});
  // A file with no directives would have no lines.
  if (R.Sanitize && !R.DebugInfo)
    add(Result, {"-gline-tables-only"});
  // Otherwise Flang defines no macros for a file such as `a.f90`.
  if (R.OnlyPreprocesses)
    add(Result, {"-cpp"});
  if (isMesonProbe(R))
    add(Result, {"-Xflang", "-fno-reformat"});
  addFlangPlugins(R, Result);
  return Result;
}

/// Meson links a mixed program with the C compiler, and names no library for
/// Fortran. Its thin archives do not hold their members, so any may be Fortran.
bool mayHoldFortran(const std::string &Path) {
  if (!StringRef(Path).ends_with(".o") && !StringRef(Path).ends_with(".a"))
    return false;
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return File && ((*File)->getBuffer().starts_with("!<thin>") ||
                  (*File)->getBuffer().contains("flang version"));
}

bool linksFortran(const Request &R) {
  return R.Lang == Language::Fortran || R.FortranLibraries ||
         (!followLink("libgangway-fortran.a").empty() &&
          !followLink(FlangRuntimeLink).empty() &&
          any_of(R.Objects, mayHoldFortran));
}

/// A program that uses none of these gains no code and no dependency.
Arguments libraries(const Request &R) {
  Arguments Result = mpiStubs(R);
  // Defining a mode's name pulls in the code that looks for it.
  for (const std::string &Mode : R.FloatModes)
    add(Result, {"--undefined=__gw_set_float_modes",
                 "--defsym=__gw_mode_" + Mode + "=__gw_set_float_modes"});
  const bool HasFortran = linksFortran(R);
  if (HasFortran)
    // The folder has Flang's runtime, where LLVM comes without it.
    add(Result, {gangwayFile("libgangway-fortran.a"), "-L" + gangwayFile("")});

  // After the C library, so that a call to `free` does not pull in ours.
  if (R.DefaultLibraries)
    add(Result, {"-lc"});
  if (R.DefaultLibraries || R.Managed.value_or(false) || R.Pinned ||
      !R.FloatModes.empty())
    add(Result, {gangwayFile("libgangway-startup.a")});
  if (R.OpenMpOnGpu)
    add(Result, {gangwayFile("libgangway-omp-target.a")});
  add(Result, {gangwayFile("libgangway-check.a"), gangwayFile("libgangway.a")});
  if (R.Lang != Language::Fortran && HasFortran)
    add(Result, {"-lflang_rt.runtime"});
  append_range(Result, gfortranRuntime(R));
  // Autoconf and CMake copy libraries from the output of `-v` to other links,
  // where this one would replace the real OpenMP. They skip these spellings.
  if (!R.OpenMp)
    add(Result,
        {"--library-path=" + gangwayFile(""), "--library=:libgangway-omp.a"});
  if (R.DefaultLibraries)
    add(Result, {"--push-state", "--as-needed",
                 R.StaticCxxLibrary ? "-l:libstdc++.a" : "-lstdc++",
                 "-lpthread", "-ldl", "-lm", "--pop-state"});
  return Result;
}

Expected<Arguments> wrapperArguments(const Request &R) {
  Expected<std::string> Linker = findLinker(R);
  if (!Linker)
    return Linker.takeError();
  Arguments Result = {RealLinkerFlag.str() + *Linker};
  add(Result, {DeviceLinkFlag.str() +
               "--specializer=" + gangwayFile(abi::SpecializerName)});
  if (const std::string Ptxas = findGpuTools().Ptxas; !Ptxas.empty())
    add(Result, {DeviceLinkFlag.str() + "--ptxas=" + Ptxas});
  if (R.Cuda && !findCuda().empty())
    add(Result, {NvccFlag.str() + findCuda() + "/bin/nvcc"});
  return Result;
}

/// The words of `link.flags`. Given `-Xlinker @FILE`, the compiler would expand
/// it, and keep all but the first word for itself.
Expected<Arguments> siteLinkArguments() {
  const std::string File = followLink("link.flags");
  if (File.empty())
    return Arguments();
  return expandResponseFiles({("@" + File).c_str()});
}

/// Flang's compiler knows the suffix `.cuf`, but its driver must be told.
void forward(const Request &R, Command &To) {
  bool IsTold = false;
  for (const std::string &Word : R.Forwarded) {
    if (is_contained(R.Sources, Word) || is_contained(R.Objects, Word)) {
      const bool IsCuda = StringRef(Word).ends_with_insensitive(".cuf");
      if (std::exchange(IsTold, IsCuda) != IsCuda)
        add(To, {"-x", IsCuda ? "f95-cpp-input" : "none"});
    }
    To.push_back(Word);
  }
}

void addForLinker(Command &To, const Arguments &More) {
  // `-Wl,` would split paths at commas, and `-x` would apply to a bare path.
  for (const std::string &Argument : More)
    add(To, {"-Xlinker", Argument});
}

} // namespace

std::vector<std::string> sourceArguments(const Request &R) {
  Arguments Result = {"-isystem", gangwayFile("include")};
  if (R.AsNvidia)
    addNvidiaMacros(Result);
  addLaxDialect(R, Result);
  if (const std::string Cuda = findCuda();
      !Cuda.empty() && (R.OpenAcc || usesCuda(R)))
    add(Result, {"-idirafter", Cuda + "/include", "-idirafter",
                 Cuda + "/include/nvtx3"});
  if (R.OpenAcc && !R.IgnoresOpenAcc)
    add(Result, {"-D_OPENACC=202506"});
  return Result;
}

Expected<Command> translate(const Request &R) {
  const bool IsFortran = R.Lang == Language::Fortran;
  Command C = {compilerFor(R.Lang)};
  if (IsFortran) {
    append_range(C, fortranArguments(R));
  } else {
    add(C, {"--start-no-unused-arguments"});
    append_range(C, compileArguments(R));
    add(C, {"--end-no-unused-arguments"});
  }
  forward(R, C);
  // Last, since programs have modules of their own that are called `nvtx`.
  if (IsFortran && R.HasSources)
    add(C, {"-I", gangwayFile("include")});
  if (!R.Links)
    return C;

  // As NVIDIA's do, so objects that are not position-independent link.
  if (R.AsNvidia && !R.PositionChosen)
    add(C, {"-no-pie"});
  if (R.OpenAcc || R.Cuda) {
    Expected<Arguments> ForWrapper = wrapperArguments(R);
    if (!ForWrapper)
      return ForWrapper.takeError();
    add(C,
        {(IsFortran ? "-fuse-ld=" : "--ld-path=") + gangwayFile("gangway-ld")});
    addForLinker(C, *ForWrapper);
  }
  Expected<Arguments> ForCuda = cudaLinkArguments(R);
  if (!ForCuda)
    return ForCuda.takeError();
  addForLinker(C, *ForCuda);
  addForLinker(C, libraries(R));
  Expected<Arguments> ForSite = siteLinkArguments();
  if (!ForSite)
    return ForSite.takeError();
  addForLinker(C, *ForSite);
  return C;
}

} // namespace gangway::driver
