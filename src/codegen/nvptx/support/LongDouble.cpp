/// Conversions between `double` and x87's format: a sign and 15 bits of
/// exponent, and a mantissa of 64 bits whose leading one is written out.

namespace {

using Word = unsigned long;

constexpr int FractionBits = 52;
constexpr int Bias = 1023;
constexpr int X87Bias = 16383;
constexpr Word Special = 0x7ff;
constexpr Word X87Special = 0x7fff;
constexpr Word X87Sign = 0x8000;

Word bitsOf(double X) { return __builtin_bit_cast(Word, X); }
Word exponentOf(double X) { return bitsOf(X) >> FractionBits & Special; }

double powerOfTwo(int Exponent) {
  return __builtin_bit_cast(double, Word(Exponent + Bias) << FractionBits);
}

/// The power of two that makes a subnormal number a normal one.
int liftOf(double X) { return exponentOf(X) == 0 ? 64 : 0; }

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" Word __gw_x87_mantissa(double X) {
  const Word Normal = bitsOf(X * powerOfTwo(liftOf(X)));
  return X == 0 ? 0 : (Word(1) << 63) | (Normal << (63 - FractionBits));
}

extern "C" Word __gw_x87_exponent(double X) {
  const Word Sign = (bitsOf(X) >> 63) * X87Sign;
  if (X == 0)
    return Sign;
  if (exponentOf(X) == Special)
    return Sign | X87Special;
  const int Lift = liftOf(X);
  return Sign | (exponentOf(X * powerOfTwo(Lift)) + X87Bias - Bias - Lift);
}

extern "C" double __gw_x87_value(Word SignAndExponent, Word Mantissa) {
  const Word Exponent = SignAndExponent & X87Special;
  // Two factors reach past both ends of the range.
  constexpr int Limit = 2000;
  int Scale = static_cast<int>(Exponent) - X87Bias - 63;
  Scale = Scale < -Limit ? -Limit : Scale > Limit ? Limit : Scale;
  double Size = static_cast<double>(Mantissa) * powerOfTwo(Scale / 2) *
                powerOfTwo(Scale - (Scale / 2));
  if (Exponent == X87Special && (Mantissa << 1) != 0)
    Size = __builtin_nan("");
  return (SignAndExponent & X87Sign) != 0 ? -Size : Size;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
