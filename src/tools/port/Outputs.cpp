#include "tools/port/Outputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

#include <cmath>

using namespace llvm;

namespace gangway::port {
namespace {

struct Number {
  double Value = 0;
  /// What its last printed digit is worth. 0 for an integer.
  double Unit = 0;
  /// Where it stood in its line's `Words`.
  size_t Place = 0;
};

/// A line without its numbers and its blanks, and those numbers.
struct Line {
  std::string Words;
  std::vector<Number> Numbers;
  StringRef Text;
};

Number takeNumber(StringRef &Rest) {
  const auto Digits = [&] {
    const StringRef Taken = Rest.take_while(isDigit);
    Rest = Rest.drop_front(Taken.size());
    return Taken;
  };
  std::string Plain = Rest.consume_front("-") ? "-" : "";
  Plain += Digits();
  const bool HasPoint = Rest.consume_front(".");
  const StringRef Fraction = Digits();
  int Exponent = 0;
  // Fortran may write a `D`.
  if (StringRef After = Rest.substr(1);
      Rest.starts_with_insensitive("e") || Rest.starts_with_insensitive("d"))
    if (After.consume_front("+"); !After.consumeInteger(10, Exponent))
      Rest = After;
  const double Value = std::strtod(
      (Plain + "." + Fraction + "e" + Twine(Exponent)).str().c_str(), nullptr);
  return {Value,
          HasPoint || Exponent != 0
              ? std::pow(10.0, Exponent - static_cast<int>(Fraction.size()))
              : 0};
}

std::vector<Line> linesOf(StringRef Text) {
  std::vector<Line> All;
  for (StringRef Rest : split(Text, '\n')) {
    Line &Next = All.emplace_back();
    Next.Text = Rest.trim();
    while (!(Rest = Rest.ltrim()).empty()) {
      if (const StringRef Unsigned = Rest.drop_front(Rest.starts_with("-"));
          !Unsigned.empty() &&
          isDigit(
              Unsigned.substr(Unsigned.starts_with(".") && Unsigned.size() > 1)
                  .front())) {
        Next.Numbers.push_back(takeNumber(Rest));
        Next.Numbers.back().Place = Next.Words.size();
        Next.Words += '#';
      } else {
        Next.Words += toLower(Rest.front());
        Rest = Rest.drop_front();
      }
    }
  }
  return All;
}

/// What is as small as the square of the tolerance is only rounding.
bool isClose(double A, double B, double Tolerance) {
  return std::abs(A - B) <=
         Tolerance * std::max({std::abs(A), std::abs(B), Tolerance});
}

/// A coarse time may well be the same in both serial runs.
bool isTime(const Line &L, const Number &N) {
  static const Regex Before(
      "(time|elapsed|seconds|cpu|clock|took|flops|op/s)[^#]*$");
  static const Regex After("^#(s$|s[^a-z]|sec|ms|us|[mg]flop|[mg]b/s)");
  return Before.match(StringRef(L.Words).take_front(N.Place)) ||
         After.match(StringRef(L.Words).substr(N.Place));
}

bool agree(const Line &First, const Line &Second, const Line &Ported,
           double Tolerance) {
  if (First.Words != Second.Words)
    return true;
  if (First.Words != Ported.Words)
    return false;
  return all_of(zip(First.Numbers, Second.Numbers, Ported.Numbers),
                [&](const auto &Three) {
                  const auto &[A, Again, B] = Three;
                  return A.Value != Again.Value ||
                         isClose(A.Value, B.Value, Tolerance) ||
                         std::abs(A.Value - B.Value) <
                             1.5 * std::min(A.Unit, B.Unit) ||
                         isTime(First, A);
                });
}

std::optional<std::string> compareText(std::array<StringRef, 3> Texts,
                                       double Tolerance) {
  std::vector<Line> First = linesOf(Texts[0]);
  std::vector<Line> Second = linesOf(Texts[1]);
  std::vector<Line> Ported = linesOf(Texts[2]);
  const auto FindDifference = [&]() -> std::optional<std::string> {
    for (const auto &[A, Again, B] : zip(First, Second, Ported))
      if (!agree(A, Again, B, Tolerance))
        return ("has '" + B.Text + "' for '" + A.Text + "'").str();
    if (First.size() == Second.size() && First.size() != Ported.size())
      return "has another number of lines";
    return std::nullopt;
  };
  const std::optional<std::string> InOrder = FindDifference();
  // The ranks of an MPI program print in any order.
  for (std::vector<Line> *Lines : {&First, &Second, &Ported})
    if (InOrder)
      std::ranges::sort(*Lines, [](const Line &A, const Line &B) {
        return std::tie(A.Words, A.Text) < std::tie(B.Words, B.Text);
      });
  return InOrder && FindDifference() ? InOrder : std::nullopt;
}

/// Whether the files agree if they hold reals of one type from `Start` on.
template <typename Real>
bool agreeAs(std::array<StringRef, 3> Files, size_t Start, endianness Order,
             double Tolerance) {
  for (size_t At = Start; At + sizeof(Real) <= Files[0].size();
       At += sizeof(Real)) {
    const auto Bytes = [&](size_t Number) {
      return Files[Number].substr(At, sizeof(Real));
    };
    const auto Value = [&](size_t Number) {
      using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
      return std::bit_cast<Real>(
          support::endian::read<Bits>(Bytes(Number).data(), Order));
    };
    // An integer looks like a real that is not normal.
    if (Bytes(0) != Bytes(2) && Bytes(0) == Bytes(1) &&
        (!isClose(Value(0), Value(2), Tolerance) ||
         std::fpclassify(Value(0)) == FP_SUBNORMAL))
      return false;
  }
  return true;
}

std::optional<std::string> compare(std::array<StringRef, 3> Files,
                                   double Tolerance) {
  if (Files[0] == Files[2])
    return std::nullopt;
  if (!Files[0].contains('\0'))
    return compareText(Files, Tolerance);
  if (Files[0].size() != Files[1].size())
    return std::nullopt;
  if (Files[0].size() == Files[2].size())
    for (const endianness Order : {endianness::little, endianness::big})
      if (agreeAs<double>(Files, 0, Order, Tolerance) ||
          agreeAs<double>(Files, 4, Order, Tolerance) ||
          agreeAs<float>(Files, 0, Order, Tolerance))
        return std::nullopt;
  return "differs";
}

} // namespace

std::optional<std::string> findDifference(const Baseline &Serial,
                                          const Run &Ported) {
  if (Ported.Status != Serial.First.Status)
    return "the exit status is " + std::to_string(Ported.Status);
  if (const auto Why =
          compare({Serial.First.Output, Serial.Second.Output, Ported.Output},
                  Serial.Tolerance))
    return "the output " + *Why;
  for (const auto &[Name, Contents] : Serial.First.Files) {
    if (!Serial.Second.Files.contains(Name))
      continue;
    if (!Ported.Files.contains(Name))
      return "'" + Name + "' is not written";
    if (const auto Why = compare(
            {Contents, Serial.Second.Files.at(Name), Ported.Files.at(Name)},
            Serial.Tolerance))
      return "'" + Name + "' " + *Why;
  }
  return std::nullopt;
}

} // namespace gangway::port
