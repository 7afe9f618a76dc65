#include "frontend/flang/source/LaxFaults.h"

#include "frontend/flang/Unit.h"
#include "frontend/flang/source/Syntax.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gangway::fortran {
namespace {

/// A part of the text and what takes its place, if anything does.
struct Mend {
  StringRef Old;
  std::vector<Piece> New;
};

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

StringRef textBefore(const Source &Text, StringRef Place) {
  return StringRef(Text.Text).take_front(Place.begin() - Text.Text.data());
}

StringRef textAfter(const Source &Text, StringRef Place) {
  return StringRef(Text.Text).substr(Place.end() - Text.Text.data());
}

/// The `(...)` that follows a name, or nothing.
StringRef boundsAfter(const Source &Text, StringRef Name) {
  const StringRef Rest = textAfter(Text, Name).split('\n').first.ltrim();
  if (!Rest.starts_with("("))
    return {};
  const StringRef Inside = splitOutside(Rest.drop_front(), ')').front();
  return Rest.take_front(Rest.find(')', Inside.end() - Rest.begin()) + 1);
}

/// Only the same bounds may be given again.
Mend dropRepeatedBounds(Source &Text, StringRef Name) {
  const StringRef Again = boundsAfter(Text, Name);
  StringRef Earlier;
  for (StringRef Rest = textBefore(Text, Name); Earlier.empty();) {
    const size_t At = Rest.rfind(Name);
    if (At == StringRef::npos)
      return {};
    const StringRef Found = Rest.substr(At, Name.size());
    Rest = Rest.take_front(At);
    if (Text.FixedForm || none_of(Rest.take_back(), isNameCharacter))
      Earlier = boundsAfter(Text, Found);
  }
  // The match may be another procedure's, if `dimension` gave the first bounds.
  const StringRef Between(Earlier.end(), Name.begin() - Earlier.end());
  if (withoutBlanks(Earlier) != withoutBlanks(Again) ||
      Between.contains("dimension(") || Between.contains("dimension ("))
    return {};
  Text.report(
      Name, "the bounds of '" + Name.str() + "' are given twice; remove these",
      /*IsError=*/false);
  return {Again, {{Again, " "}}};
}

/// The fault lies at the last name of the argument, or at all of it. If that is
/// no pointer either, Flang goes on to say so.
Mend testAssociation(Source &Text, StringRef Argument) {
  constexpr StringLiteral Inquiry = "allocated";
  const StringRef Before = textBefore(Text, Argument);
  size_t At = Before.size();
  do
    At = Before.take_front(At).rfind(Inquiry);
  while (At != StringRef::npos &&
         boundsAfter(Text, Before.substr(At, Inquiry.size())).empty());
  if (At == StringRef::npos || Before.substr(At).contains('\n'))
    return {};
  const StringRef Old = Before.substr(At, Inquiry.size());
  Text.report(Old, "'allocated' needs an allocatable; write 'associated'",
              /*IsError=*/false);
  return {Old, {{Old, "associated"}}};
}

/// The optimiser must know that the variable's address is taken, so it gets the
/// attribute, after the statement that declares its type.
Mend makeTarget(Source &Text, StringRef Name) {
  if (Name.empty() || Name.begin() < Text.Text.data() ||
      Name.end() > StringRef(Text.Text).end())
    return {};
  const StringRef Rest = textAfter(Text, Name);
  const StringRef End =
      Rest.substr(splitOutside(Rest.split('\n').first, ';').front().size());
  const StringRef Break = End.substr(End.find_first_of(";\n")).take_front(0);
  const std::string Added = "\ntarget::" + Name.str();
  if (textAfter(Text, Break).starts_with(Added + "\n") ||
      textBefore(Text, Name).ends_with("\ntarget::"))
    return {};
  Text.report(Name,
              "'c_loc' takes the address of '" + Name.str() +
                  "'; declare it with 'target'",
              /*IsError=*/false);
  return {Break, {{Name, Added}}};
}

/// nvfortran takes an odd integer for true.
Mend testLowestBit(Source &Text, StringRef Number) {
  Text.report(Number,
              "this condition is an integer, which is true if it is odd; "
              "compare it with a number",
              /*IsError=*/false);
  return {Number, {{Number, "btest("}, {Number, ""}, {Number, ",0)"}}};
}

/// Blanks mean nothing in a format, so all the digits before the edit
/// descriptor at `Place` belong to the previous one, as gfortran also reads
/// them.
Mend separateEditDescriptors(Source &Text, StringRef Place) {
  if (none_of(textBefore(Text, Place).rtrim(' ').take_back(), isDigit) ||
      none_of(Place.take_front(), isAlpha))
    return {};
  Text.report(Place,
              "this format lacks a comma, so the digits before this letter "
              "are not taken for a repeat count; add the comma",
              /*IsError=*/false);
  return {Place.take_front(0), {{Place, ","}}};
}

/// `Targets` has the declarations that this round has already mended.
Mend mend(Source &Text, const Fault &Found,
          SmallPtrSetImpl<const char *> &Targets) {
  const StringRef Message = Found.Message;
  if (Message.starts_with("The dimensions of '"))
    return dropRepeatedBounds(Text, Found.Place);
  if (Message.starts_with("Expected ',' or ')' in format"))
    return separateEditDescriptors(Text, Found.Place);
  if (Message.starts_with("Argument of ALLOCATED()"))
    return testAssociation(Text, Found.Place);
  if (Message.starts_with(
          "C_LOC() argument must be a data pointer or target") &&
      Targets.insert(StringRef(Found.Declaration).begin()).second)
    return makeTarget(Text, Found.Declaration);
  if (Message.starts_with("Must have LOGICAL type, but is INTEGER"))
    return testLowestBit(Text, Found.Place);
  if (StringRef Clause = Found.Place;
      Message.contains("have LOGICAL(8) and INTEGER") &&
      Clause.consume_front(call::WidenLogical))
    return testLowestBit(Text, Clause.drop_front().drop_back());
  if (Message.starts_with("LOGICAL operands must be compared using"))
    return {Found.Place, compareAsLogicals(Text, Found.Place)};
  if (Message.ends_with("from module 'openacc' and cannot be re-declared"))
    return {Found.Place, ignoreDeclaration(Text, Found.Place)};
  return {};
}

} // namespace

bool passesExpressionToDevice(const Fault &Found) {
  if (!StringRef(Found.Message).ends_with("has no CUDA data attribute"))
    return false;
  // A variable starts with a declared name, and has only subscripts and
  // components after that.
  const StringRef Argument = Found.Place;
  return Found.Declaration.empty() ||
         any_of(StringRef("+-*/.<>="), [&](char Operator) {
           return findOutside(Argument, Operator) != StringRef::npos;
         });
}

std::vector<Piece> forgiveFaults(Source &Text, std::vector<Fault> Faults) {
  const StringRef Whole = Text.Text;
  sort(Faults, [](const Fault &A, const Fault &B) {
    return A.Place.data() < B.Place.data();
  });
  std::vector<Mend> Mends;
  const char *Done = Whole.begin();
  SmallPtrSet<const char *, 4> Targets;
  for (const Fault &Found : Faults) {
    const StringRef Place = Found.Place;
    // A fault may also lie in a module's file.
    if (Place.begin() < Done || Place.end() > Whole.end())
      continue;
    Mend Mended = mend(Text, Found, Targets);
    if (Mended.New.empty())
      continue;
    Mends.push_back(std::move(Mended));
    Done = Place.end();
  }
  sort(Mends, [](const Mend &A, const Mend &B) {
    return A.Old.begin() < B.Old.begin();
  });
  std::vector<Piece> Result;
  Done = Whole.begin();
  for (const Mend &Each : Mends) {
    if (Each.Old.begin() < Done)
      continue;
    Result.push_back({StringRef(Done, Each.Old.begin() - Done), ""});
    append_range(Result, Each.New);
    Done = Each.Old.end();
  }
  if (!Result.empty())
    Result.push_back({StringRef(Done, Whole.end() - Done), ""});
  return Result;
}

} // namespace gangway::fortran
