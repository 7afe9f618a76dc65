#include "tools/driver/CommandLine.h"

#include "abi/Abi.h"
#include "tools/driver/GccFlags.h"
#include "tools/driver/Mpi.h"
#include "tools/driver/NvcFlags.h"
#include "tools/driver/Processors.h"
#include "tools/driver/SimpleFlags.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace gangway::driver {
namespace {

/// The name that `-x` has for a file's type, as far as the driver cares.
StringRef typeOfFile(StringRef Path) {
  if (Path == "-")
    return "c";
  return StringSwitch<StringRef>(sys::path::extension(Path))
      .Cases({".c", ".i"}, "c")
      .Cases({".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx", ".c++", ".ii"}, "c++")
      .CasesLower({".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03",
                   ".f08", ".f18"},
                  "f95")
      .CaseLower(".cuf", "cuda-fortran")
      .Case(".cu", "cuda")
      .Case(".h", "c-header")
      .Cases({".H", ".hh", ".hpp", ".hxx"}, "c++-header")
      .Default("");
}

class Parser {
public:
  explicit Parser(Request &R) : R(R) {}

  /// Notes what one of Clang's arguments says, and passes it on.
  void take(const opt::Arg &A, ArrayRef<std::string> Words);
  /// The same, for one that Flang lacks. Returns false if it has no stand-in.
  bool takeForFlang(const opt::Arg &A, ArrayRef<std::string> Words);
  /// Takes NVIDIA's flags that stop after the preprocessor.
  bool takePreprocessing(StringRef Argument);
  /// Settles what depends on several arguments.
  Error finish();

private:
  void takeInput(StringRef Path);
  /// Returns whether Clang should see the argument.
  bool observe(const opt::Arg &A);
  Error finishPreprocessing();
  Error finishFortran();

  Request &R;
  /// From `-x`.
  StringRef InputType = "none";
  bool HasLinkerInputs = false;
  bool StopsEarly = false;
  bool HasLinkerPath = false;
  bool NamesOutput = false;
  /// `-F`: the preprocessor's output goes to a file.
  bool KeepsPreprocessed = false;
  /// The flags that ask for another kind of machine, by a triple or a size.
  std::string OtherTriple;
  std::string OtherWordSize;
  StringRef FirstUnknown;
  /// The first CUDA C++ file.
  StringRef CudaSource;
  /// The first C or C++ file.
  StringRef ClangSource;
};

void Parser::takeInput(StringRef Path) {
  const StringRef Type = InputType == "none" ? typeOfFile(Path) : InputType;
  R.HasSources |= !Type.empty();
  (Type.empty() ? R.Objects : R.Sources).push_back(Path.str());
  R.HasCxxSources |=
      Type.starts_with("c++") || (!Type.empty() && R.Lang == Language::Cxx);
  HasLinkerInputs |= !Type.ends_with("-header");
  if (Type.starts_with("f95") || Type == "cuda-fortran")
    R.FortranSources.push_back(Path.str());
  R.Cuda |= Type == "cuda-fortran";
  if (Type == "cuda" && CudaSource.empty())
    CudaSource = Path;
  if ((Type == "c" || Type.starts_with("c++")) && Path != "-" &&
      ClangSource.empty())
    ClangSource = Path;
}

bool Parser::takePreprocessing(StringRef Argument) {
  const bool Keeps = R.Lang == Language::Fortran && Argument == "-F";
  if (!Keeps && Argument != "-Mcpp")
    return false;
  KeepsPreprocessed |= Keeps;
  R.OnlyPreprocesses = StopsEarly = true;
  R.Forwarded.emplace_back("-E");
  return true;
}

Error Parser::finishPreprocessing() {
  if (!KeepsPreprocessed || NamesOutput)
    return Error::success();
  if (R.Sources.size() != 1)
    return createStringError("'-F' takes one source file");
  const std::string Output = (sys::path::stem(R.Sources[0]) + ".f").str();
  if (sys::fs::equivalent(Output, R.Sources[0]))
    return createStringError("'-F' would overwrite '" + Output +
                             "'; name another file with -o");
  R.Forwarded.insert(R.Forwarded.end(), {"-o", Output});
  return Error::success();
}

Error Parser::finishFortran() {
  // With `-r8`, `real` and `cmplx` already give 8 bytes.
  if (R.DoubleIntrinsics && !R.FortranSources.empty() && !R.OnlyPreprocesses &&
      !is_contained(R.Forwarded, "-fdefault-real-8"))
    return createStringError(
        "'-Mr8intrinsics' is not supported without -r8; add -r8, or write "
        "'dble' and 'dcmplx' for 'real' and 'cmplx'");
  // A build that is free of nvfortran's warnings need not be free of Flang's.
  if (R.AsNvidia && std::erase(R.Forwarded, "-Werror") != 0 && R.HasSources)
    R.Notes.emplace_back("'-Werror' has no effect, since Flang's warnings are "
                         "not nvfortran's; use gwfortran to stop at them");
  if (!ClangSource.empty())
    return createStringError("'" + ClangSource +
                             "' is C or C++; compile it with gwcc or gwc++, "
                             "and link its object");
  return finishPreprocessing();
}

Error Parser::finish() {
  for (const std::string &Flag : {OtherTriple, OtherWordSize})
    if (!Flag.empty())
      return refuseMachine(Flag);
  if (R.ChecksFlags && !FirstUnknown.empty())
    return createStringError("unknown argument '" + FirstUnknown + "'");
  R.Links = HasLinkerInputs && !StopsEarly;
  for (const StringRef Flag : R.Forwarded)
    if (Flag == "-fstack-arrays" || Flag == "-fno-stack-arrays")
      R.StackArrays = Flag == "-fstack-arrays";
  if (!CudaSource.empty())
    return createStringError("'" + CudaSource +
                             "' is CUDA C++, which is not supported; compile "
                             "it with nvcc, and link its object with -cuda");
  if (R.Lang == Language::Fortran)
    if (Error E = finishFortran())
      return E;
  if (R.IgnoresOpenMp && R.HasSources) {
    R.OpenMp = false;
    std::erase(R.Forwarded, "-fopenmp");
  }
  R.OpenMpOnGpu &= R.OpenMp;
  const bool Offloads =
      R.OpenMpOnGpu || (R.Cuda && R.Lang == Language::Fortran);
  R.IgnoresOpenAcc = Offloads && !R.OpenAcc && !R.StandardParallelism;
  R.OpenAcc |= Offloads || R.StandardParallelism;
  if (R.Sanitize && !R.OpenAcc && R.HasSources)
    return createStringError("'-fsanitize=acc' needs '-acc'");
  if (!R.StandardParallelism)
    return Error::success();
  if (R.HasCxxSources)
    return createStringError(
        "'-stdpar' does not run C++'s parallel algorithms on the device; "
        "remove it to keep them on the host, or use OpenACC directives");
  R.Managed = R.Managed.value_or(true);
  return Error::success();
}

bool Parser::observe(const opt::Arg &A) {
  const opt::Option &Option = A.getOption();
  R.OptimizationChosen |= Option.matches(OPT_O_Group);
  StopsEarly |= Option.matches(OPT_Action_Group);
  HasLinkerInputs |= Option.hasFlag(LinkerInput);
  if (Option.matches(OPT_g_Group))
    R.DebugInfo = !Option.matches(OPT_g0);

  switch (Option.getID()) {
  case OPT_help:
    R.Help = true;
    break;
  case OPT__version:
    R.Version = true;
    break;
  case OPT_INPUT:
    takeInput(A.getValue());
    break;
  case OPT__DASH_DASH:
    // Our arguments follow, so these must be files without the `--`.
    for (const StringRef Path : A.getValues()) {
      takeInput(Path);
      const bool LooksLikeFlag = Path.starts_with("-") && Path != "-";
      R.Forwarded.push_back(((LooksLikeFlag ? "./" : "") + Path).str());
    }
    return false;
  case OPT_UNKNOWN:
    if (FirstUnknown.empty() && !R.IgnoresUnknownFlags)
      FirstUnknown = A.getSpelling();
    return !R.IgnoresUnknownFlags ||
           !noteNoEffect(A.getSpelling(), ": it is unknown", R);
  case OPT_o:
    NamesOutput = true;
    break;
  case OPT_target:
    if (const StringRef Triple = A.getValue(); Triple.starts_with("x86_64") &&
                                               Triple.contains("linux") &&
                                               !Triple.ends_with("x32"))
      OtherTriple.clear();
    else
      OtherTriple = ("--target=" + Triple).str();
    break;
  case OPT_m16:
  case OPT_m32:
  case OPT_mx32:
  case OPT_m64:
    OtherWordSize = Option.matches(OPT_m64) ? "" : A.getSpelling();
    break;
  case OPT_O:
    // Flang has only the levels with numbers.
    if (const StringRef Level = A.getValue();
        R.Lang == Language::Fortran && is_contained({"s", "z", "g"}, Level)) {
      R.Forwarded.emplace_back(Level == "g" ? "-O1" : "-O2");
      return false;
    }
    break;
  case OPT_x:
    InputType = A.getValue();
    break;
  case OPT_L:
    R.LibraryFolders.emplace_back(A.getValue());
    break;
  case OPT_l:
    R.NamesCudaLibrary |= is_contained<StringRef>(
        {"cudart", "cublas", "cufft", "curand", "cusolver", "cusparse"},
        A.getValue());
    break;
  case OPT_shared:
  case OPT_pie:
  case OPT_static_pie:
  case OPT_no_pie:
  case OPT_fPIE:
  case OPT_fpie:
    R.PositionChosen = true;
    break;
  case OPT_E:
  case OPT_M:
  case OPT_MM:
    R.OnlyPreprocesses = StopsEarly = true;
    break;
  case OPT_r:
  case OPT__analyze:
  case OPT_emit_ast:
  case OPT_emit_static_lib:
    StopsEarly = true;
    break;
  case OPT_nostdlib:
  case OPT_nodefaultlibs:
    R.DefaultLibraries = false;
    break;
  case OPT_static_libstdcxx:
    R.StaticCxxLibrary = true;
    // The others would warn that they link no such library.
    return R.Lang == Language::Cxx;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
  case OPT_fno_openmp:
    R.OpenMp = !Option.matches(OPT_fno_openmp);
    break;
  case OPT_W_Joined:
    if (const StringRef Name = A.getValue();
        Name == "error" || Name == "no-error")
      R.WarningsAreErrors = Name == "error";
    break;
  case OPT_w:
    R.Quiet = true;
    break;
  case OPT_ld_path_EQ:
    R.Linker = A.getValue();
    HasLinkerPath = true;
    break;
  case OPT_fuse_ld_EQ:
    if (const StringRef Name = A.getValue(); !HasLinkerPath)
      R.Linker = Name.empty() || Name == "ld" ? "ld"
                 : Name.contains('/')         ? Name.str()
                                              : "ld." + Name.str();
    break;
  default:
    break;
  }
  return true;
}

void Parser::take(const opt::Arg &A, ArrayRef<std::string> Words) {
  if (observe(A))
    append_range(R.Forwarded, Words);
  if (is_contained({OPT_B, OPT_target, OPT_gcc_toolchain,
                    OPT_gcc_install_dir_EQ, OPT__sysroot_EQ},
                   A.getOption().getID()))
    append_range(R.ToolSearch, Words);
}

bool Parser::takeForFlang(const opt::Arg &A, ArrayRef<std::string> Words) {
  const opt::Option &Option = A.getOption();
  const auto IsOneOf = [&](std::initializer_list<ID> Kinds) {
    return any_of(Kinds, [&](ID Kind) { return Option.matches(Kind); });
  };
  const auto Forward = [&](std::initializer_list<std::string> Flags) {
    R.Forwarded.insert(R.Forwarded.end(), Flags);
  };
  if (IsOneOf({OPT_print_search_dirs, OPT_print_file_name_EQ,
               OPT_print_prog_name_EQ, OPT_print_libgcc_file_name,
               OPT_print_multi_directory})) {
    R.Question = Words[0];
  } else if (IsOneOf({OPT_isystem, OPT_iquote, OPT_idirafter})) {
    Forward({"-I", A.getValue()});
  } else if (IsOneOf({OPT_z, OPT_u})) {
    Forward({"-Xlinker", A.getSpelling().str(), "-Xlinker", A.getValue()});
  } else if (IsOneOf({OPT_r})) {
    StopsEarly = true;
    Forward({"-Wl,-r", "-nostdlib", "-no-pie"});
  } else if (IsOneOf({OPT_m_x86_Features_Group})) {
    StringRef Feature = Option.getName().drop_front();
    const char *Sign = Feature.consume_front("no-") ? "-" : "+";
    Forward({"-Xflang", "-target-feature", "-Xflang", Sign + Feature.str()});
  } else if (IsOneOf({OPT_gTune_Group, OPT_ggdbN_Group})) {
    R.DebugInfo = !Option.matches(OPT_ggdb0);
    Forward({R.DebugInfo ? "-g" : "-g0"});
  } else if (IsOneOf({OPT_fcx_limited_range})) {
    Forward({"-fcomplex-arithmetic=basic"});
  } else if (IsOneOf({OPT_MD, OPT_MMD, OPT_pg, OPT_finline, OPT_fno_inline,
                      OPT_finline_functions, OPT_fno_inline_functions,
                      OPT_ffinite_math_only, OPT_fvisibility_EQ,
                      OPT_ffunction_sections, OPT_fdata_sections,
                      OPT_fstrict_aliasing, OPT_fno_strict_aliasing,
                      OPT_pedantic_errors})) {
    noteNoEffect(Words[0], " in this language", R);
  } else {
    return IsOneOf({OPT_MF, OPT_MT, OPT_MQ, OPT_MP, OPT_fno_math_errno,
                    OPT_fno_cx_limited_range, OPT_fcommon});
  }
  return true;
}

/// Takes `acc` out of a list of sanitizers, and passes the others on. Flang has
/// no such flag, so it cannot come from the table of options.
bool takeSanitizer(StringRef Argument, Request &R) {
  const auto [Flag, List] = Argument.split('=');
  SmallVector<StringRef> Names(split(List, ','));
  if ((Flag != "-fsanitize" && Flag != "-fno-sanitize") ||
      !is_contained(Names, "acc"))
    return false;
  R.Sanitize = Flag == "-fsanitize";
  erase(Names, "acc");
  if (!Names.empty())
    R.Forwarded.push_back((Flag + "=" + join(Names, ",")).str());
  return true;
}

/// Takes `-fno-acc-NAME`, and `-facc-NAME`, which undoes it.
Expected<bool> takeTransformation(StringRef Argument, Request &R) {
  static constexpr StringRef Known[] = {
#define TRANSFORMATION(Name, Effect) Name,
#include "region/Transformations.def"
  };
  StringRef Name = Argument;
  const bool Disables = Name.consume_front("-fno-acc-");
  if (!Disables && !Name.consume_front("-facc-"))
    return false;
  if (!is_contained(Known, Name))
    return createStringError("'" + Argument +
                             "' names no transformation; they are " +
                             join(ArrayRef(Known), ", "));
  if (Disables)
    R.Disabled.insert(Name.str());
  else
    R.Disabled.erase(Name.str());
  return true;
}

} // namespace

Expected<Request> parseCommandLine(Language Lang, bool AsNvidia,
                                   ArrayRef<std::string> Arguments) {
  std::vector<const char *> Strings;
  for (const std::string &Argument : Arguments)
    Strings.push_back(Argument.c_str());
  const opt::InputArgList List(Strings.data(), Strings.data() + Strings.size());

  Request R;
  R.Lang = Lang;
  R.AsNvidia = AsNvidia;
  R.IgnoresUnknownFlags = is_contained(Arguments, "-noswitcherror");
  Parser P(R);
  const bool IsFortran = Lang == Language::Fortran;
  for (unsigned Next = 0; Next < Arguments.size();) {
    const unsigned First = Next;
    if (First + 1 < Arguments.size()) {
      Expected<bool> IsPair =
          takeNvcPair(Arguments[First], Arguments[First + 1], R);
      if (!IsPair)
        return IsPair.takeError();
      if (*IsPair) {
        Next += 2;
        continue;
      }
    } else if (IsFortran && Arguments[First] == "-module") {
      return createStringError("argument to '-module' is missing");
    }
    Expected<bool> Ours = P.takePreprocessing(Arguments[First]);
    if (Ours && !*Ours)
      Ours = takeTransformation(Arguments[First], R);
    if (Ours && !*Ours)
      Ours = takeNvcFlag(Arguments[First], R);
    if (Ours && !*Ours)
      Ours = takeGccFlag(Arguments[First], R);
    if (!Ours)
      return Ours.takeError();
    if (*Ours || Arguments[First].empty() ||
        takeSanitizer(Arguments[First], R) ||
        (IsFortran && isWrapperFlagForGfortran(Arguments[First]))) {
      ++Next;
      continue;
    }
    const std::unique_ptr<opt::Arg> A = clang::getDriverOptTable().ParseOneArg(
        List, Next, opt::Visibility(IsFortran ? FlangOption : ClangOption));
    if (!A)
      return createStringError("argument to '" + Arguments[First] +
                               "' is missing");
    if (IsFortran && A->getOption().matches(OPT_UNKNOWN)) {
      unsigned After = First;
      if (const auto AsClang = clang::getDriverOptTable().ParseOneArg(
              List, After, opt::Visibility(ClangOption));
          AsClang &&
          P.takeForFlang(*AsClang, Arguments.slice(First, After - First))) {
        Next = After;
        continue;
      }
    }
    P.take(*A, Arguments.slice(First, Next - First));
  }
  if (Error E = P.finish())
    return E;
  return R;
}

} // namespace gangway::driver
