#include "tools/tune/Summary.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gangway::tune {
namespace {

/// See `abi::Tunable::Clauses`.
std::string clausesFor(StringRef Pattern, const abi::Sizes &Shape) {
  const auto [Width, Height] = Shape.Lanes;
  const std::array<int, 5> Values = {Width, Height, Width * Shape.Each[0],
                                     Height * Shape.Each[1], Shape.Each[2]};
  std::string Text = Pattern.str();
  for (const auto [Letter, Value] : zip(StringRef("whxyz"), Values))
    if (const size_t At = Text.find({'$', Letter}); At != std::string::npos)
      Text.replace(At, 2, std::to_string(Value));
  return Text;
}

void printRow(raw_ostream &Out, StringRef Schedule, StringRef Time,
              StringRef SpeedUp, StringRef Clauses) {
  const std::string Row =
      formatv("  {0,-26}{1,12}{2,10}  {3}", Schedule, Time, SpeedUp, Clauses);
  Out << StringRef(Row).rtrim() << "\n";
}

} // namespace

void printTable(const TunedKernel &Kernel, size_t Top, raw_ostream &Out) {
  const auto &[Launch, Found] = Kernel;
  Out << "\n" << nameOf(Launch);
  if (Found.Rows.empty()) {
    Out << ": not tuned, since " << Found.Obstacle << "\n";
    return;
  }
  Out << formatv(": {0} iterations on {1}; tried {2} of {3} schedules\n",
                 Launch.Iterations, Launch.Gpu, Found.Tried,
                 Launch.Choices.size());
  printRow(Out, "schedule", "time", "speed-up", "clauses");
  for (const auto [Place, Row] : enumerate(Found.Rows)) {
    const std::string Time = formatv("{0:f4} ms", 1e3 * Row.Seconds);
    const std::string SpeedUp =
        formatv("{0:f3}", Found.plannedSeconds() / Row.Seconds);
    if (Row.Choice == abi::Planned) {
      printRow(Out, tuning::describe({}), Time, SpeedUp, "");
    } else if (Place < Top) {
      const abi::Sizes &Shape = Launch.Choices[Row.Choice].Shape;
      printRow(Out, tuning::describe(Shape), Time, SpeedUp,
               Launch.Clauses.empty() ? "none; only the file can give it"
                                      : clausesFor(Launch.Clauses, Shape));
    }
  }
  if (!Found.Rejected.empty())
    Out << formatv("  Rejected {0} that changed the results, such as {1}.\n",
                   Found.Rejected.size(),
                   tuning::describe(Launch.Choices[Found.Rejected[0]].Shape));
  if (!Found.winner())
    Out << "  The planner's schedule stays.\n";
  if (!Launch.Remark.empty())
    Out << "  " << Launch.Remark << "\n";
}

size_t keepWinners(ArrayRef<TunedKernel> Kernels,
                   std::vector<tuning::Entry> &Entries) {
  const auto WasSearched = [&](const tuning::Entry &Old, bool ByCode) {
    return any_of(Kernels, [&](const TunedKernel &K) {
      return !K.Found.Rows.empty() && Old.File == K.Launch.File &&
             Old.Function == K.Launch.Function && Old.Gpu == K.Launch.Gpu &&
             (ByCode ? Old.Code == K.Launch.Code : Old.Line == K.Launch.Line);
    });
  };
  // Other code on the same line is the kernel before it was edited.
  erase_if(Entries, [&](const tuning::Entry &Old) {
    return WasSearched(Old, true) || WasSearched(Old, false);
  });
  size_t Winners = 0;
  for (const auto &[Launch, Found] : Kernels) {
    if (Found.Rows.empty())
      continue;
    tuning::Entry &New =
        Entries.emplace_back(Launch.File, Launch.Function, Launch.Line,
                             Launch.Code, Launch.Gpu, Launch.Iterations);
    if (const Timing *Best = Found.winner()) {
      New.Shape = Launch.Choices[Best->Choice].Shape;
      New.SpeedUp = Found.plannedSeconds() / Best->Seconds;
      ++Winners;
    }
  }
  std::ranges::sort(Entries, {}, [](const tuning::Entry &E) {
    return std::tie(E.File, E.Line, E.Code, E.Gpu);
  });
  return Winners;
}

} // namespace gangway::tune
