/// What each instruction of PTX does.
#include "Ptx.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace gangway::test::ptx {
namespace {

/// Holds every integer type's values and products.
using Wide = __int128;
using In = const Instruction &;

uint64_t keep(uint64_t Value, unsigned Bits) {
  return Value & (UINT64_MAX >> (64 - Bits));
}

Wide asInteger(uint64_t Value, Type T) {
  const unsigned Spare = 64 - T.Bits;
  return T.Kind == 's' ? Wide{int64_t(Value << Spare) >> Spare}
                       : Wide{keep(Value, T.Bits)};
}

double asReal(uint64_t Value, Type T) {
  return T.Bits == 32 ? std::bit_cast<float>(uint32_t(Value))
                      : std::bit_cast<double>(Value);
}

/// A double has enough digits for a float's operation to round only once.
uint64_t bitsOf(double Value, Type T) {
  return T.Bits == 32 ? std::bit_cast<uint32_t>(float(Value))
                      : std::bit_cast<uint64_t>(Value);
}

Wide integer(In I, Lane &L, size_t N) {
  return asInteger(L[I.Operands[N]], I.From);
}
double real(In I, Lane &L, size_t N) {
  return asReal(L[I.Operands[N]], I.From);
}
uint64_t &result(In I, Lane &L, size_t N = 0) {
  return L.Registers[I.Operands[N].Register];
}
void *place(In I, Lane &L, size_t N) {
  return std::bit_cast<void *>(L[I.Operands[N]]);
}

/// `Compute` takes the instruction's inputs, of which missing ones are 0.
template <auto Compute> void onIntegers(In I, Lane &L) {
  const auto Input = [&](size_t N) {
    return N < I.Operands.size() ? integer(I, L, N) : 0;
  };
  result(I, L) =
      keep(uint64_t(Compute(Input(1), Input(2), Input(3))), I.To.Bits);
}

template <auto Compute> void onReals(In I, Lane &L) {
  result(I, L) = bitsOf(
      Compute(real(I, L, 1), I.Operands.size() > 2 ? real(I, L, 2) : 0), I.To);
}

Wide product(Wide A, Wide B) { return Wide(__uint128_t(A) * __uint128_t(B)); }

void multiplyAdd(In I, Lane &L) {
  result(I, L) = bitsOf(
      I.To.Bits == 32 ? std::fmaf(float(real(I, L, 1)), float(real(I, L, 2)),
                                  float(real(I, L, 3)))
                      : std::fma(real(I, L, 1), real(I, L, 2), real(I, L, 3)),
      I.To);
}

void multiplyWide(In I, Lane &L) {
  const uint64_t Added = I.Operands.size() > 3 ? L[I.Operands[3]] : 0;
  result(I, L) = keep(uint64_t(integer(I, L, 1) * integer(I, L, 2)) + Added,
                      2 * I.To.Bits);
}

void multiplyHigh(In I, Lane &L) {
  result(I, L) =
      keep(uint64_t(product(integer(I, L, 1), integer(I, L, 2)) >> I.To.Bits),
           I.To.Bits);
}

void shift(In I, Lane &L) {
  const uint32_t By = std::min<uint32_t>(L[I.Operands[2]], 64);
  const Wide Value = integer(I, L, 1);
  result(I, L) = keep(
      uint64_t(I.Parts[0][2] == 'l' ? Value << By : Value >> By), I.To.Bits);
}

void shiftPair(In I, Lane &L) {
  const uint64_t Pair = uint32_t(L[I.Operands[1]]) | L[I.Operands[2]] << 32;
  const uint32_t Given = L[I.Operands[3]];
  const uint32_t By = I.has("wrap") ? Given % 32 : std::min(Given, 32U);
  result(I, L) = uint32_t(I.has("l") ? Pair << By >> 32 : Pair >> By);
}

void permuteBytes(In I, Lane &L) {
  const uint64_t Pair = uint32_t(L[I.Operands[1]]) | L[I.Operands[2]] << 32;
  const uint64_t Choices = L[I.Operands[3]];
  uint32_t Bytes = 0;
  for (unsigned N = 0; N < 4; ++N) {
    const unsigned Choice = Choices >> (4 * N);
    const auto Byte = int8_t(Pair >> (8 * (Choice % 8)));
    Bytes |= uint32_t{uint8_t((Choice & 8) != 0 ? Byte >> 7 : Byte)} << (8 * N);
  }
  result(I, L) = Bytes;
}

void extractBits(In I, Lane &L) {
  const Type Field{I.To.Kind, unsigned(L[I.Operands[3]])};
  result(I, L) =
      keep(uint64_t(asInteger(L[I.Operands[1]] >> L[I.Operands[2]], Field)),
           I.To.Bits);
}

template <bool Less, bool Equal, bool More, bool Unordered>
void compare(In I, Lane &L) {
  const std::partial_ordering Order =
      I.From.Kind == 'f' ? real(I, L, 1) <=> real(I, L, 2)
                         : integer(I, L, 1) <=> integer(I, L, 2);
  result(I, L) = (Less && Order < 0) || (Equal && Order == 0) ||
                 (More && Order > 0) ||
                 (Unordered && Order == std::partial_ordering::unordered);
}

void convertIntegers(In I, Lane &L) {
  result(I, L) = uint64_t(asInteger(uint64_t(integer(I, L, 1)), I.To));
}

void convertFromInteger(In I, Lane &L) {
  const Wide Value = integer(I, L, 1);
  result(I, L) = bitsOf(I.To.Bits == 32 ? float(Value) : double(Value), I.To);
}

void convertFromReal(In I, Lane &L) {
  double Value = real(I, L, 1);
  for (const auto &[Part, Round] :
       {std::pair<const char *, double (*)(double)>{"rzi", std::trunc},
        {"rmi", std::floor},
        {"rpi", std::ceil},
        {"rni", std::nearbyint}})
    Value = I.has(Part) ? Round(Value) : Value;
  if (I.To.Kind == 'f') {
    result(I, L) = bitsOf(Value, I.To);
    return;
  }
  const bool IsSigned = I.To.Kind == 's';
  const Wide End = Wide{1} << (I.To.Bits - (IsSigned ? 1 : 0));
  const Wide Whole =
      std::isnan(Value) ? 0 : Wide(std::clamp(Value, -1e30, 1e30));
  result(I, L) = uint64_t(std::clamp(Whole, IsSigned ? -End : 0, End - 1));
}

/// It may also join or split the members of a list.
void move(In I, Lane &L) {
  const size_t Members = I.Operands.size() - 1;
  const unsigned Bits = I.To.Bits / Members;
  uint64_t Whole = I.StartsWithList ? L[I.Operands[Members]] : 0;
  for (size_t N = 0; N < Members; ++N)
    if (I.StartsWithList)
      result(I, L, N) = keep(Whole >> (N * Bits), Bits);
    else
      Whole |= keep(L[I.Operands[N + 1]], Bits) << (N * Bits);
  if (!I.StartsWithList)
    result(I, L) = Whole;
}

[[noreturn]] void refuse(In I, Lane &) {
  std::fprintf(stderr, "mock driver: cannot run '%s'\n", I.Text.c_str());
  std::abort();
}

/// A GPU faults on an address that is no multiple of the whole access.
char *alignedPlace(In I, Lane &L, size_t N) {
  if (L[I.Operands[N]] % ((I.Operands.size() - 1) * I.To.Bits / 8) != 0)
    refuse(I, L);
  return static_cast<char *>(place(I, L, N));
}

void load(In I, Lane &L) {
  const size_t Members = I.Operands.size() - 1;
  const char *From = alignedPlace(I, L, Members);
  for (size_t N = 0; N < Members; ++N) {
    uint64_t Value = 0;
    std::memcpy(&Value, From + (N * I.To.Bits / 8), I.To.Bits / 8);
    result(I, L, N) = uint64_t(asInteger(Value, I.To));
  }
}

void store(In I, Lane &L) {
  void *To = alignedPlace(I, L, 0);
  for (const Operand &Member : std::span(I.Operands).subspan(1)) {
    const uint64_t Value = L[Member];
    To = mempcpy(To, &Value, I.To.Bits / 8);
  }
}

void updateAtomically(In I, Lane &L) {
  uint64_t Old = 0;
  std::memcpy(&Old, place(I, L, 1), I.To.Bits / 8);
  const Wide A = asInteger(Old, I.To);
  const Wide B = integer(I, L, 2);
  const std::map<std::string, Wide> Choices{
      {"add", I.To.Kind == 'f' ? bitsOf(asReal(Old, I.To) + real(I, L, 2), I.To)
                               : A + B},
      {"and", A & B},
      {"or", A | B},
      {"xor", A ^ B},
      {"min", std::min(A, B)},
      {"max", std::max(A, B)},
      {"exch", B},
      {"cas", A == B ? L[I.Operands.back()] : Old}};
  const auto New = uint64_t(Choices.at(I.Parts[I.Parts.size() - 2]));
  std::memcpy(place(I, L, 1), &New, I.To.Bits / 8);
  result(I, L) = Old;
}

void doNothing(In, Lane &) {}
template <Lane::State Is> void stop(In, Lane &L) { L.Is = Is; }

using Table = std::map<std::string, Action>;

// NOLINTBEGIN(bugprone-throwing-static-initialization)
const Table OnAnyType{
    {"mov", move},
    {"cvta", move},
    {"ld", load},
    {"st", store},
    {"atom", updateAtomically},
    {"bra", [](In I, Lane &L) { L.Next = I.Operands[0].Constant; }},
    {"brx",
     [](In I, Lane &L) {
       L.Next = I.Operands[1 + uint32_t(L[I.Operands[0]])].Constant;
     }},
    {"selp",
     [](In I, Lane &L) {
       result(I, L) = L[I.Operands[(L[I.Operands[3]] & 1) != 0 ? 1 : 2]];
     }},
    {"setp.lt", compare<true, false, false, false>},
    {"setp.le", compare<true, true, false, false>},
    {"setp.eq", compare<false, true, false, false>},
    {"setp.ne", compare<true, false, true, false>},
    {"setp.ge", compare<false, true, true, false>},
    {"setp.gt", compare<false, false, true, false>},
    {"setp.num", compare<true, true, true, false>},
    {"setp.ltu", compare<true, false, false, true>},
    {"setp.leu", compare<true, true, false, true>},
    {"setp.equ", compare<false, true, false, true>},
    {"setp.neu", compare<true, false, true, true>},
    {"setp.geu", compare<false, true, true, true>},
    {"setp.gtu", compare<false, false, true, true>},
    {"setp.nan", compare<false, false, false, true>},
    {"bar.sync", stop<Lane::AtBarrier>},
    {"bar.warp", stop<Lane::AtShuffle>},
    {"shfl", stop<Lane::AtShuffle>},
    {"ret", stop<Lane::Ended>},
    {"exit", stop<Lane::Ended>},
    {"fence", doNothing},
    {"membar", doNothing},
    {"nanosleep", doNothing},
    {"prefetch", doNothing},
    {"griddepcontrol", doNothing}};

const Table OnIntegers{
    {"add", onIntegers<[](Wide A, Wide B, Wide) { return A + B; }>},
    {"sub", onIntegers<[](Wide A, Wide B, Wide) { return A - B; }>},
    {"mul.lo", onIntegers<[](Wide A, Wide B, Wide) { return product(A, B); }>},
    {"mad.lo",
     onIntegers<[](Wide A, Wide B, Wide C) { return product(A, B) + C; }>},
    {"mul.wide", multiplyWide},
    {"mad.wide", multiplyWide},
    {"mul.hi", multiplyHigh},
    {"div", onIntegers<[](Wide A, Wide B, Wide) { return B ? A / B : 0; }>},
    {"rem", onIntegers<[](Wide A, Wide B, Wide) { return B ? A % B : 0; }>},
    {"min", onIntegers<[](Wide A, Wide B, Wide) { return A < B ? A : B; }>},
    {"max", onIntegers<[](Wide A, Wide B, Wide) { return A > B ? A : B; }>},
    {"and", onIntegers<[](Wide A, Wide B, Wide) { return A & B; }>},
    {"or", onIntegers<[](Wide A, Wide B, Wide) { return A | B; }>},
    {"xor", onIntegers<[](Wide A, Wide B, Wide) { return A ^ B; }>},
    {"not", onIntegers<[](Wide A, Wide, Wide) { return ~A; }>},
    {"neg", onIntegers<[](Wide A, Wide, Wide) { return -A; }>},
    {"abs", onIntegers<[](Wide A, Wide, Wide) { return A < 0 ? -A : A; }>},
    {"popc",
     onIntegers<[](Wide A, Wide, Wide) { return std::popcount(uint64_t(A)); }>},
    {"clz",
     [](In I, Lane &L) {
       result(I, L) = I.To.Bits - std::bit_width(uint64_t(integer(I, L, 1)));
     }},
    {"shl", shift},
    {"shr", shift},
    {"shf", shiftPair},
    {"prmt", permuteBytes},
    {"bfe", extractBits}};

const Table OnReals{
    {"add", onReals<[](double A, double B) { return A + B; }>},
    {"sub", onReals<[](double A, double B) { return A - B; }>},
    {"mul", onReals<[](double A, double B) { return A * B; }>},
    {"div", onReals<[](double A, double B) { return A / B; }>},
    {"min", onReals<[](double A, double B) { return std::fmin(A, B); }>},
    {"max", onReals<[](double A, double B) { return std::fmax(A, B); }>},
    {"copysign",
     onReals<[](double A, double B) { return std::copysign(B, A); }>},
    {"neg", onReals<[](double A, double) { return -A; }>},
    {"abs", onReals<[](double A, double) { return std::fabs(A); }>},
    {"rcp", onReals<[](double A, double) { return 1 / A; }>},
    {"sqrt", onReals<[](double A, double) { return std::sqrt(A); }>},
    {"rsqrt", onReals<[](double A, double) { return 1 / std::sqrt(A); }>},
    {"ex2", onReals<[](double A, double) { return std::exp2(A); }>},
    {"fma", multiplyAdd}};
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace

Action actionOf(const Instruction &I) {
  if (I.Parts[0] == "cvt" && I.From.Kind == 'f')
    return convertFromReal;
  if (I.Parts[0] == "cvt")
    return I.To.Kind == 'f' ? convertFromInteger : convertIntegers;
  const std::string Long =
      I.Parts[0] + "." + (I.Parts.size() > 1 ? I.Parts[1] : "");
  for (const Table *Known :
       {&OnAnyType, I.To.Kind == 'f' ? &OnReals : &OnIntegers})
    for (const std::string &Name : {Long, I.Parts[0]})
      if (const auto Found = Known->find(Name);
          Found != Known->end() && !I.has("cc") && !I.has("NaN"))
        return Found->second;
  return refuse;
}

} // namespace gangway::test::ptx
