/// Complex arithmetic, and the common functions of <complex.h>.

namespace {

template <typename T> struct Complex {
  T Re, Im;
};

template <typename T> constexpr T Infinity = __builtin_inff();

double magnitude(Complex<double> Z) { return __builtin_hypot(Z.Re, Z.Im); }
float magnitude(Complex<float> Z) { return __builtin_hypotf(Z.Re, Z.Im); }
double logOfOnePlus(double X) { return __builtin_log1p(X); }
float logOfOnePlus(float X) { return __builtin_log1pf(X); }

template <typename T> T absolute(T X) { return __builtin_elementwise_abs(X); }

template <typename T> T withSign(T X, T Sign) {
  return __builtin_elementwise_copysign(X, Sign);
}

template <typename T> T argument(Complex<T> Z) {
  return __builtin_elementwise_atan2(Z.Im, Z.Re);
}

template <typename T> bool isInfinite(Complex<T> Z) {
  return __builtin_isinf(Z.Re) || __builtin_isinf(Z.Im);
}

template <typename T> bool isFinite(Complex<T> Z) {
  return __builtin_isfinite(Z.Re) && __builtin_isfinite(Z.Im);
}

template <typename T> bool isLost(Complex<T> Z) {
  return __builtin_isnan(Z.Re) && __builtin_isnan(Z.Im);
}

template <typename T> Complex<T> scale(Complex<T> Z, T Factor) {
  return {Z.Re * Factor, Z.Im * Factor};
}

template <typename T> Complex<T> conjugate(Complex<T> Z) {
  return {Z.Re, -Z.Im};
}

template <typename T> Complex<T> timesI(Complex<T> Z) { return {-Z.Im, Z.Re}; }
template <typename T> Complex<T> overI(Complex<T> Z) { return {Z.Im, -Z.Re}; }

template <typename T> Complex<T> product(Complex<T> X, Complex<T> Y) {
  return {X.Re * Y.Re - X.Im * Y.Im, X.Re * Y.Im + X.Im * Y.Re};
}

/// A finite number that points the same way. C counts a number with one
/// infinite part as infinite, even if the other is not a number.
template <typename T> Complex<T> direction(Complex<T> Z) {
  const bool Infinite = isInfinite(Z);
  const auto Part = [Infinite](T X) {
    if (Infinite || __builtin_isnan(X))
      return withSign<T>(__builtin_isinf(X) ? 1 : 0, X);
    return X;
  };
  return {Part(Z.Re), Part(Z.Im)};
}

template <typename T> Complex<T> multiply(Complex<T> X, Complex<T> Y) {
  const Complex<T> Z = product(X, Y);
  if (!isLost(Z))
    return Z;
  const Complex<T> Way = product(direction(X), direction(Y));
  if (isInfinite(X) || isInfinite(Y) || isInfinite(Way))
    return scale(Way, Infinity<T>);
  return Z;
}

/// Smith's method, which squares nothing and so seldom overflows.
template <typename T> Complex<T> quotient(Complex<T> X, Complex<T> Y) {
  if (absolute(Y.Re) < absolute(Y.Im)) {
    X = overI(X);
    Y = overI(Y);
  }
  const T Ratio = Y.Im / Y.Re;
  const T Divisor = Y.Re + Y.Im * Ratio;
  return {(X.Re + X.Im * Ratio) / Divisor, (X.Im - X.Re * Ratio) / Divisor};
}

template <typename T> Complex<T> divide(Complex<T> X, Complex<T> Y) {
  const Complex<T> Z = quotient(X, Y);
  if (!isLost(Z))
    return Z;
  if (Y.Re == 0 && Y.Im == 0)
    return scale(X, withSign(Infinity<T>, Y.Re));
  if (isInfinite(X) && isFinite(Y))
    return scale(product(direction(X), conjugate(Y)), Infinity<T>);
  if (isFinite(X) && isInfinite(Y))
    return scale(product(X, conjugate(direction(Y))), T(0));
  return Z;
}

/// `Factor * Wave`, but a wave of 0 stays 0 when the factor has overflowed.
template <typename T> T amplify(T Factor, T Wave) {
  return Wave == 0 ? withSign(T(1), Factor) * Wave : Factor * Wave;
}

template <typename T> Complex<T> exponential(Complex<T> Z) {
  const T Radius = __builtin_elementwise_exp(Z.Re);
  return {Radius * __builtin_elementwise_cos(Z.Im),
          amplify(Radius, __builtin_elementwise_sin(Z.Im))};
}

template <typename T> Complex<T> logarithm(Complex<T> Z) {
  const T Radius = magnitude(Z);
  if (Radius < T(0.75) || Radius > T(1.5))
    return {__builtin_elementwise_log(Radius), argument(Z)};
  // Rounding the radius would lose the digits of a result near 0.
  const T Large = __builtin_elementwise_maxnum(absolute(Z.Re), absolute(Z.Im));
  const T Small = __builtin_elementwise_minnum(absolute(Z.Re), absolute(Z.Im));
  return {logOfOnePlus((Large - 1) * (Large + 1) + Small * Small) / 2,
          argument(Z)};
}

template <typename T> Complex<T> power(Complex<T> X, Complex<T> Y) {
  if (X.Re == 0 && X.Im == 0 && Y.Re > 0)
    return {0, 0};
  return exponential(multiply(Y, logarithm(X)));
}

template <typename T> Complex<T> squareRoot(Complex<T> Z) {
  if (__builtin_isinf(Z.Im))
    return {Infinity<T>, Z.Im};
  if (Z.Re == 0 && Z.Im == 0)
    return {0, Z.Im};
  // Scaled by an even power of 2, so that nothing overflows or underflows.
  const T Root = absolute(Z.Re) > 1 || absolute(Z.Im) > 1 ? T(0.5) : T(0x1p30);
  const Complex<T> W = scale(Z, Root * Root);
  const T Large =
      __builtin_elementwise_sqrt((absolute(W.Re) + magnitude(W)) / 2) / Root;
  const T Small = absolute(Z.Im) / (2 * Large);
  if (Z.Re >= 0)
    return {Large, withSign(Small, Z.Im)};
  return {Small, withSign(Large, Z.Im)};
}

template <typename T> Complex<T> hyperbolicSine(Complex<T> Z) {
  return {__builtin_elementwise_sinh(Z.Re) * __builtin_elementwise_cos(Z.Im),
          amplify(__builtin_elementwise_cosh(Z.Re),
                  __builtin_elementwise_sin(Z.Im))};
}

template <typename T> Complex<T> hyperbolicCosine(Complex<T> Z) {
  return {__builtin_elementwise_cosh(Z.Re) * __builtin_elementwise_cos(Z.Im),
          amplify(__builtin_elementwise_sinh(Z.Re),
                  __builtin_elementwise_sin(Z.Im))};
}

template <typename T> Complex<T> hyperbolicTangent(Complex<T> Z) {
  const T Sin = __builtin_elementwise_sin(Z.Im);
  const T Cos = __builtin_elementwise_cos(Z.Im);
  // Beyond this the real part rounds to 1, and the squares below may overflow.
  if (absolute(Z.Re) > 20)
    return {withSign(T(1), Z.Re),
            4 * Sin * Cos * __builtin_elementwise_exp(-2 * absolute(Z.Re))};
  const T Sinh = __builtin_elementwise_sinh(Z.Re);
  const T Divisor = Sinh * Sinh + Cos * Cos;
  return {Sinh * __builtin_elementwise_cosh(Z.Re) / Divisor,
          Sin * Cos / Divisor};
}

} // namespace

// On x86-64 the struct is passed and returned as `_Complex T` is.
#define OF_Z(Result, T, Name, Value)                                           \
  extern "C" Result Name(Complex<T> Z) { return Value; }

// Clang multiplies inline, and calls `Multiply` only if that gave NaNs.
#define DEFINE_COMPLEX(T, F, Multiply, Divide)                                 \
  OF_Z(T, T, cabs##F, magnitude(Z))                                            \
  OF_Z(T, T, carg##F, argument(Z))                                             \
  OF_Z(T, T, cimag##F, Z.Im)                                                   \
  OF_Z(T, T, creal##F, Z.Re)                                                   \
  OF_Z(Complex<T>, T, ccos##F, hyperbolicCosine(timesI(Z)))                    \
  OF_Z(Complex<T>, T, ccosh##F, hyperbolicCosine(Z))                           \
  OF_Z(Complex<T>, T, cexp##F, exponential(Z))                                 \
  OF_Z(Complex<T>, T, clog##F, logarithm(Z))                                   \
  OF_Z(Complex<T>, T, conj##F, conjugate(Z))                                   \
  OF_Z(Complex<T>, T, csin##F, overI(hyperbolicSine(timesI(Z))))               \
  OF_Z(Complex<T>, T, csinh##F, hyperbolicSine(Z))                             \
  OF_Z(Complex<T>, T, csqrt##F, squareRoot(Z))                                 \
  OF_Z(Complex<T>, T, ctan##F, overI(hyperbolicTangent(timesI(Z))))            \
  OF_Z(Complex<T>, T, ctanh##F, hyperbolicTangent(Z))                          \
  extern "C" Complex<T> cpow##F(Complex<T> X, Complex<T> Y) {                  \
    return power(X, Y);                                                        \
  }                                                                            \
  extern "C" [[gnu::noinline, gnu::cold]] Complex<T> Multiply(T A, T B, T C,   \
                                                              T D) {           \
    return multiply<T>({A, B}, {C, D});                                        \
  }                                                                            \
  extern "C" Complex<T> Divide(T A, T B, T C, T D) {                           \
    return divide<T>({A, B}, {C, D});                                          \
  }

DEFINE_COMPLEX(double, , __muldc3, __divdc3)
DEFINE_COMPLEX(float, f, __mulsc3, __divsc3)
