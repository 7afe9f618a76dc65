#include "runtime/tune/SavedData.h"

#include <cmath>
#include <cstring>

namespace gangway::runtime {
namespace {

/// Compares bytes, but lets a limited number of sums round differently.
class Comparison {
public:
  explicit Comparison(abi::Rounding Loose) : Loose(Loose) {}

  /// `Start` is the address that the bytes were at, which aligns their values.
  bool matches(std::span<const char> Wanted, const char *Got, Address Start) {
    if (Wanted.empty() || std::memcmp(Wanted.data(), Got, Wanted.size()) == 0)
      return true;
    for (size_t At = 0; At < Wanted.size(); ++At) {
      if (Wanted[At] == Got[At])
        continue;
      if (Loose.Count-- == 0 ||
          !((Loose.OfDoubles && skipClose(Wanted, Got, Start, At, 1e-10)) ||
            (Loose.OfFloats && skipClose(Wanted, Got, Start, At, 1e-4F))))
        return false;
    }
    return true;
  }

private:
  /// If the values that hold byte `At` are close, moves it to their last byte.
  template <typename T>
  static bool skipClose(std::span<const char> Wanted, const char *Got,
                        Address Start, size_t &At, T Tolerance) {
    const size_t Into = (Start + At) % sizeof(T);
    if (Into > At || At - Into + sizeof(T) > Wanted.size())
      return false;
    T X = 0;
    T Y = 0;
    std::memcpy(&X, &Wanted[At - Into], sizeof X);
    std::memcpy(&Y, &Got[At - Into], sizeof Y);
    // An integer looks like a subnormal number.
    if (!std::isnormal(X) || !(std::abs(X - Y) <= Tolerance * std::abs(X)))
      return false;
    At += sizeof(T) - 1 - Into;
    return true;
  }

  abi::Rounding Loose;
};

} // namespace

bool SavedData::save(std::span<const Range> Written) {
  for (const Range Bytes : Written) {
    const Address Copy =
        Dev.allocate(Bytes.size(), Bytes.Begin % DeviceAlignment);
    if (!Copy) {
      release();
      return false;
    }
    Dev.copyWithin(Work, Copy, Bytes.Begin, Bytes.size());
    Pieces.push_back({Bytes, Copy});
  }
  Dev.wait(Work, nullptr);
  return true;
}

void SavedData::restore() {
  for (const Piece &P : Pieces)
    Dev.copyWithin(Work, P.OnDevice.Begin, P.Before, P.OnDevice.size());
  Dev.wait(Work, nullptr);
}

void SavedData::release() {
  for (const Piece &P : Pieces)
    Dev.release(Work, P.Before);
  Pieces.clear();
}

void SavedData::download(Address From, std::span<char> To) {
  Dev.copy(Work, Direction::Download, From, toAddress(To.data()), {To.size()});
  Dev.wait(Work, nullptr);
}

void SavedData::keepResults(std::span<const char> Outputs) {
  FirstOutputs.assign(Outputs.begin(), Outputs.end());
  for (Piece &P : Pieces) {
    P.Result.resize(P.OnDevice.size());
    download(P.OnDevice.Begin, P.Result);
  }
}

bool SavedData::hasSameResults(std::span<const char> Outputs,
                               abi::Rounding Loose) {
  constexpr uint64_t Chunk = 16 * MiB;
  Comparison Judge(Loose);
  if (!Judge.matches(FirstOutputs, Outputs.data(), 0))
    return false;
  std::vector<char> Got;
  for (const Piece &P : Pieces)
    for (Address At = P.OnDevice.Begin; At < P.OnDevice.End; At += Got.size()) {
      Got.resize(std::min(P.OnDevice.End, roundUp(At + 1, Chunk)) - At);
      download(At, Got);
      if (!Judge.matches({&P.Result[At - P.OnDevice.Begin], Got.size()},
                         Got.data(), At))
        return false;
    }
  return true;
}

} // namespace gangway::runtime
