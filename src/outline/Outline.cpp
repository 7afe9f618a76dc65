#include "outline/Outline.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace gangway::outline;

LLVM_YAML_IS_SEQUENCE_VECTOR(gangway::outline::Node)
LLVM_YAML_IS_SEQUENCE_VECTOR(Variable)
LLVM_YAML_IS_SEQUENCE_VECTOR(Binding)
LLVM_YAML_IS_SEQUENCE_VECTOR(Scope)
LLVM_YAML_IS_SEQUENCE_VECTOR(gangway::outline::Function)
LLVM_YAML_IS_SEQUENCE_VECTOR(Prototype)

namespace llvm::yaml {
namespace {

/// Leaves out what is empty or 0.
template <typename T> void field(IO &File, const char *Key, T &Value) {
  File.mapOptional(Key, Value, T());
}

} // namespace

template <> struct MappingTraits<gangway::outline::Node> {
  static void mapping(IO &File, gangway::outline::Node &N) {
    auto What = static_cast<uint8_t>(N.What);
    field(File, "kind", What);
    N.What = static_cast<Kind>(What);
    field(File, "text", N.Text);
    field(File, "id", N.Id);
    field(File, "value", N.Value);
    field(File, "flags", N.Flags);
    field(File, "line", N.Line);
    field(File, "column", N.Column);
    field(File, "end-line", N.EndLine);
    field(File, "end-column", N.EndColumn);
    File.mapOptional("parts", N.Parts);
  }
};

template <> struct MappingTraits<Variable> {
  static void mapping(IO &File, Variable &V) {
    field(File, "id", V.Id);
    field(File, "name", V.Name);
    field(File, "owner", V.Owner);
    field(File, "flags", V.Flags);
    field(File, "rank", V.Rank);
    field(File, "depth", V.Depth);
    File.mapOptional("lengths", V.Lengths);
    File.mapOptional("bytes", V.Bytes);
    File.mapOptional("bounds", V.Bounds);
    field(File, "line", V.Line);
    field(File, "last-line", V.LastLine);
  }
};

template <> struct MappingTraits<Binding> {
  static void mapping(IO &File, Binding &B) {
    field(File, "name", B.Name);
    field(File, "id", B.Id);
  }
};

template <> struct MappingTraits<Scope> {
  static void mapping(IO &File, Scope &S) {
    File.mapOptional("names", S.Names);
  }
};

template <> struct MappingTraits<gangway::outline::Function> {
  static void mapping(IO &File, gangway::outline::Function &F) {
    field(File, "id", F.Id);
    field(File, "name", F.Name);
    field(File, "main", F.IsMain);
    field(File, "file", F.File);
    field(File, "line", F.FirstLine);
    File.mapOptional("parameters", F.Parameters);
    File.mapOptional("scopes", F.Scopes);
    File.mapRequired("body", F.Body);
  }
};

template <> struct MappingTraits<Prototype> {
  static void mapping(IO &File, Prototype &P) {
    field(File, "id", P.Id);
    field(File, "file", P.File);
    field(File, "line", P.Line);
  }
};

template <> struct MappingTraits<Unit> {
  static void mapping(IO &File, Unit &U) {
    File.mapRequired("fortran", U.IsFortran);
    field(File, "fixed-form", U.IsFixedForm);
    File.mapOptional("variables", U.Variables);
    File.mapOptional("scopes", U.Scopes);
    File.mapOptional("functions", U.Functions);
    File.mapOptional("prototypes", U.Prototypes);
    File.mapOptional("methods", U.Methods);
    File.mapOptional("exposed", U.Exposed);
  }
};

} // namespace llvm::yaml

namespace gangway::outline {

Node constant(std::optional<int64_t> Value) {
  if (!Value)
    return {};
  return {Kind::Literal, std::to_string(*Value), "", {}, *Value, IsConstant};
}

std::string realPath(StringRef Path) {
  SmallString<128> Real;
  return (sys::fs::real_path(Path, Real) ? Path : Real.str()).str();
}

void write(Unit &U, StringRef Folder) {
  SmallString<128> Path;
  int Descriptor = 0;
  if (const std::error_code Why =
          sys::fs::createUniqueFile(Folder + "/%%%%%%%%", Descriptor, Path))
    reportFatalUsageError("cannot write to '" + Folder + "': " + Why.message());
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  yaml::Output File(Out, nullptr, /*WrapColumn=*/0);
  File << U;
}

Expected<Unit> read(const std::string &Path) {
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  Unit U;
  yaml::Input File((*Text)->getBuffer());
  File >> U;
  if (File.error())
    return createFileError(Path, File.error());
  return U;
}

} // namespace gangway::outline
