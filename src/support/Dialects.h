/// Gives advice in the kind of directive that the user has written.
///
/// The compiler treats OpenMP's and CUDA Fortran's directives as OpenACC's, so
/// the checker and the profiler word their advice in OpenACC and translate it
/// here. This file uses no LLVM, since the checker is part of users' programs.
#ifndef GANGWAY_SUPPORT_DIALECTS_H
#define GANGWAY_SUPPORT_DIALECTS_H

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace gangway {

enum class Dialect : uint8_t { OpenAcc, OpenMp, CudaFortran };

/// Gives nothing if that line of the source shows no directive.
inline std::optional<Dialect> dialectOfLine(std::string_view Source,
                                            uint64_t Number) {
  for (; Number > 1 && !Source.empty(); --Number)
    Source.remove_prefix(std::min(Source.find('\n'), Source.size() - 1) + 1);
  std::string Letters;
  for (const unsigned char Character : Source.substr(0, Source.find('\n')))
    if (Character == '$' || std::isalpha(Character))
      Letters += static_cast<char>(std::tolower(Character));
  for (const auto &[Word, Kind] : {std::pair("acc", Dialect::OpenAcc),
                                   {"omp", Dialect::OpenMp},
                                   {"cuf", Dialect::CudaFortran}})
    for (const std::string Before : {"pragma", "$", "c$"})
      if (Letters.starts_with(Before + Word))
        return Kind;
  return std::nullopt;
}

/// The dialect of each directive in a program.
class Dialects {
public:
  void add(const std::string &File, uint64_t Line, Dialect Kind) {
    ByFile[File][Line] = Kind;
  }

  /// That of the last directive up to this line, or else of the first in the
  /// file, or else of the first in the program.
  [[nodiscard]] Dialect near(const std::string &File, uint64_t Line) const {
    if (ByFile.empty())
      return Dialect::OpenAcc;
    const auto Found = ByFile.find(File);
    if (Found == ByFile.end())
      return ByFile.begin()->second.begin()->second;
    const auto After = Found->second.upper_bound(Line);
    return (After == Found->second.begin() ? After : std::prev(After))->second;
  }

private:
  std::map<std::string, std::map<uint64_t, Dialect>> ByFile;
};

/// A part of a directive in each dialect, or null where that has no twin.
struct Twins {
  std::string_view OpenAcc;
  const char *OpenMp = nullptr;
  const char *CudaFortran = nullptr;
};

constexpr Twins TwinsInAdvice[] = {
    {"#pragma acc ", "#pragma omp "},
    {"!$acc loop gang vector collapse(", "!$omp target teams loop collapse(",
     "!$cuf kernel do("},
    {"!$acc ", "!$omp "},
    {"acc serial", "omp target"},
    {"acc wait"},
    {"acc ", "omp "},
    {"acc_memcpy_from_device", "omp_target_memcpy", "cudaMemcpy"},
    {"atomic update", "atomic update"},
    {"attach("},
    {"copy(", "map(tofrom: "},
    {"copyin(", "map(to: "},
    {"copyout(", "map(from: "},
    {"data ", "target data "},
    {"declare create(", "declare target("},
    {"deviceptr", "is_device_ptr"},
    {"exit data delete(", "target exit data map(release: "},
    {"loop gang vector collapse(", "target teams loop collapse("},
    {"loop independent", "loop"},
    {"num_gangs", "num_teams", "<<<...>>>"},
    {"private(", "private("},
    {"reduction(", "reduction(", "reduce("},
    {"update device(", "target update to("},
    {"update self(", "target update from("}};

/// Follows advice that only OpenACC can express.
constexpr char OnlyInOpenAcc[] = " (this needs OpenACC's directive, and -acc)";

inline const Twins *findTwins(std::string_view Words) {
  const auto *Found = std::ranges::find_if(TwinsInAdvice, [&](const Twins &T) {
    return Words.starts_with(T.OpenAcc) &&
           (T.OpenAcc.ends_with(' ') || T.OpenAcc.ends_with('(') ||
            Words.size() == T.OpenAcc.size() || Words[T.OpenAcc.size()] == ' ');
  });
  return Found == std::end(TwinsInAdvice) ? nullptr : Found;
}

/// Translates a directive or some of its clauses. Text that is neither, such as
/// a variable's name, stays as it is. Gives nothing if a part has no twin.
inline std::optional<std::string> respellDirective(std::string_view Words,
                                                   Dialect To) {
  if (To == Dialect::OpenAcc || !findTwins(Words))
    return std::string(Words);
  std::string Result;
  for (int Depth = 0; !Words.empty();) {
    if (Depth > 0 || Words.front() == ' ') {
      Depth += int(Words.front() == '(') - int(Words.front() == ')');
      Result += Words.front();
      Words.remove_prefix(1);
      continue;
    }
    const Twins Part = findTwins(Words) ? *findTwins(Words) : Twins();
    const char *Twin = To == Dialect::OpenMp ? Part.OpenMp : Part.CudaFortran;
    if (!Twin)
      return std::nullopt;
    Result += Twin;
    Words.remove_prefix(Part.OpenAcc.size());
    Depth = Part.OpenAcc.ends_with('(') ? 1 : 0;
  }
  return Result;
}

/// Translates the directives and clauses that a sentence puts in quotes.
inline std::string respellAdvice(std::string_view Text, Dialect To) {
  std::string Result;
  bool IsComplete = true;
  for (size_t Open = 0; (Open = Text.find(" '")) != std::string_view::npos;) {
    const size_t Close = Text.find('\'', Open + 2);
    if (Close == std::string_view::npos)
      break;
    const std::string Words(Text.substr(Open + 2, Close - Open - 2));
    const std::optional<std::string> Twin = respellDirective(Words, To);
    IsComplete &= Twin.has_value();
    Result += Text.substr(0, Open + 1);
    // In the other dialects, a loop runs in order if it has no directive.
    Result += Words == "loop seq" && To != Dialect::OpenAcc
                  ? "a loop with no directive"
                  : "'" + Twin.value_or(Words) + "'";
    Text.remove_prefix(Close + 1);
  }
  return Result + std::string(Text) + (IsComplete ? "" : OnlyInOpenAcc);
}

} // namespace gangway

#endif
