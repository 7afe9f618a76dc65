/// The routines of `openacc_curand`: Marsaglia's generator XORWOW, seeded as
/// cuRAND's is, so that a program draws the same numbers with either.
///
/// Kernels inline this file's bitcode, which the driver links into each Fortran
/// file. So it runs on every device, and the checker sees its accesses.
#include <cmath>
#include <cstdint>
#include <numbers>

namespace {

constexpr int NumWords = 5;
constexpr int Degree = 32 * NumWords;
constexpr uint32_t CounterStep = 362437;

/// The generator's shift register, or a polynomial over GF(2) with the lowest
/// power first. Either is added by exclusive or.
struct Bits {
  uint32_t Words[NumWords];

  [[nodiscard]] bool test(int Number) const {
    return (Words[Number / 32] >> (Number % 32) & 1) != 0;
  }
  void addIf(bool Holds, const Bits &Other) {
    for (int Index = 0; Index < NumWords; ++Index)
      Words[Index] ^= Holds ? Other.Words[Index] : 0;
  }
};

void step(Bits &Register) {
  auto &[First, Second, Third, Fourth, Last] = Register.Words;
  const uint32_t Mixed = First ^ First >> 2;
  Register = {
      {Second, Third, Fourth, Last, Last ^ Last << 4 ^ Mixed ^ Mixed << 1}};
}

/// `step` is linear, and this is its characteristic polynomial less x^160.
/// Taking n steps is therefore the same as applying x^n modulo that polynomial.
constexpr Bits Modulus = {
    {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}};
constexpr Bits OneStep = {{2}};
/// x^(2^67), which leads from one sequence to the next.
constexpr Bits OneSequence = {
    {0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}};

Bits square(const Bits &Polynomial) {
  Bits Result = {};
  for (int Power = Degree - 1; Power >= 0; --Power) {
    const bool Overflows = Result.test(Degree - 1);
    uint32_t Carry = 0;
    for (uint32_t &Word : Result.Words) {
      const uint32_t Top = Word >> 31;
      Word = Word << 1 | Carry;
      Carry = Top;
    }
    Result.addIf(Overflows, Modulus);
    Result.addIf(Polynomial.test(Power), Polynomial);
  }
  return Result;
}

/// Advances the register by `Count` times the steps that `Stride` stands for.
void jump(Bits &Register, Bits Stride, uint64_t Count) {
  for (; Count != 0; Count /= 2, Stride = square(Stride)) {
    if (Count % 2 == 0)
      continue;
    Bits Sum = {};
    for (int Power = 0; Power < Degree; ++Power, step(Register))
      Sum.addIf(Stride.test(Power), Register);
    Register = Sum;
  }
}

/// `curandStateXORWOW`.
struct Generator {
  Bits Register;
  uint32_t Counter;
  // Normal numbers come in pairs, and these keep the second.
  uint32_t HasFloat;
  uint32_t HasDouble;
  float NextFloat;
  double NextDouble;

  uint32_t bits() {
    step(Register);
    Counter += CounterStep;
    return Register.Words[NumWords - 1] + Counter;
  }

  // Each is above 0, and at most 1.
  float uniformFloat() { return (float(bits()) * 0x1p-32F) + 0x1p-33F; }
  double uniformDouble() {
    const uint64_t Low = bits();
    return (double(Low ^ uint64_t(bits()) << 21) * 0x1p-53) + 0x1p-54;
  }

  /// The method of Box and Muller.
  template <class Real, Real (Generator::*Uniform)()>
  Real normal(uint32_t &HasNext, Real &Next) {
    HasNext ^= 1;
    if (!HasNext)
      return Next;
    const Real Radius = std::sqrt(-2 * std::log((this->*Uniform)()));
    const Real Angle = 2 * std::numbers::pi_v<Real> * (this->*Uniform)();
    Next = Radius * std::cos(Angle);
    return Radius * std::sin(Angle);
  }
};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __gw_curand_init(uint64_t Seed, uint64_t Sequence, uint64_t Offset,
                      Generator *State) {
  // The starting words are Marsaglia's, and the seed's constants cuRAND's.
  const uint32_t Low = (uint32_t(Seed) ^ 0xaad26b49) * 1099087573U;
  const uint32_t High = (uint32_t(Seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  Bits Register = {{123456789 + Low, 362436069 ^ Low, 521288629 + High,
                    88675123 ^ High, 5783321 + Low}};
  jump(Register, OneSequence, Sequence);
  jump(Register, OneStep, Offset);
  const uint32_t Counter =
      6615241 + Low + High + (uint32_t(Offset) * CounterStep);
  *State = {Register, Counter, 0, 0, 0, 0};
}

uint32_t __gw_curand(Generator *State) { return State->bits(); }

float __gw_curand_uniform(Generator *State) { return State->uniformFloat(); }

double __gw_curand_uniform_double(Generator *State) {
  return State->uniformDouble();
}

float __gw_curand_normal(Generator *State) {
  return State->normal<float, &Generator::uniformFloat>(State->HasFloat,
                                                        State->NextFloat);
}

double __gw_curand_normal_double(Generator *State) {
  return State->normal<double, &Generator::uniformDouble>(State->HasDouble,
                                                          State->NextDouble);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
