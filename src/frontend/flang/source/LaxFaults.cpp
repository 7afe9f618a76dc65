#include "frontend/flang/source/LaxFaults.h"

#include "frontend/flang/source/Syntax.h"

using namespace llvm;

namespace gangway::fortran {
namespace {

/// The `==`, `/=`, `.eq.` or `.ne.` of a comparison.
StringRef findOperator(StringRef Comparison) {
  for (const StringRef Operator : {"==", "/=", ".eq.", ".ne."})
    for (const StringRef Part : splitOutside(Comparison, Operator[0])) {
      const StringRef Rest =
          Comparison.substr(Part.end() - Comparison.begin()).ltrim();
      if (Rest.starts_with(Operator))
        return Rest.take_front(Operator.size());
    }
  return {};
}

/// `.eqv.` binds more loosely than `==`, hence the brackets.
std::vector<Piece> compareAsLogicals(Source &Text, StringRef Comparison) {
  const StringRef Old = findOperator(Comparison);
  if (Old.empty())
    return {};
  const std::string New = Old == "==" || Old == ".eq." ? ".eqv." : ".neqv.";
  Text.report(Old, "'" + Old.str() + "' compares logicals; write '" + New + "'",
              /*IsError=*/false);
  const size_t At = Old.begin() - Comparison.begin();
  return {{Comparison, "("},
          {Comparison.take_front(At), ""},
          {Old, New},
          {Comparison.drop_front(At + Old.size()), ""},
          {Comparison, ")"}};
}

/// Another name keeps the rest of the declaration valid.
std::vector<Piece> ignoreDeclaration(Source &Text, StringRef Name) {
  if (StringRef(Text.Text)
          .substr(Name.end() - Text.Text.data())
          .ltrim(' ')
          .find_first_of(",;\n") != 0)
    return {};
  Text.report(Name,
              "the 'openacc' module declares '" + Name.str() +
                  "', so this is ignored; remove it",
              /*IsError=*/false);
  return {{Name, "gangway_unused_" + Name.str()}};
}

std::vector<Piece> mend(Source &Text, const Fault &Found) {
  const StringRef Message = Found.Message;
  if (Message.starts_with("LOGICAL operands must be compared using"))
    return compareAsLogicals(Text, Found.Place);
  if (Message.ends_with("from module 'openacc' and cannot be re-declared"))
    return ignoreDeclaration(Text, Found.Place);
  return {};
}

} // namespace

std::vector<Piece> forgiveFaults(Source &Text, std::vector<Fault> Faults) {
  const StringRef Whole = Text.Text;
  sort(Faults, [](const Fault &A, const Fault &B) {
    return A.Place.data() < B.Place.data();
  });
  std::vector<Piece> Result;
  const char *Done = Whole.begin();
  for (const Fault &Found : Faults) {
    const StringRef Place = Found.Place;
    // A fault may also lie in a module's file.
    if (Place.begin() < Done || Place.end() > Whole.end())
      continue;
    const std::vector<Piece> Mended = mend(Text, Found);
    if (Mended.empty())
      continue;
    Result.push_back({StringRef(Done, Place.begin() - Done), ""});
    append_range(Result, Mended);
    Done = Place.end();
  }
  if (!Result.empty())
    Result.push_back({StringRef(Done, Whole.end() - Done), ""});
  return Result;
}

} // namespace gangway::fortran
