#include "tools/profile/report/Print.h"

#include "tools/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

#include <cmath>

using namespace llvm;

namespace gangway::profile {
namespace {

constexpr size_t PageWidth = 100;
constexpr size_t LongestFunction = 60;

/// With no character that a terminal would obey.
std::string harmless(StringRef Raw) {
  std::string Text = asUtf8(Raw);
  for (size_t At = 0; At < Text.size(); ++At) {
    const auto Byte = static_cast<uint8_t>(Text[At]);
    if (Byte < 0x20 || Byte == 0x7f)
      Text[At] = '?';
    else if (Byte == 0xc2 && static_cast<uint8_t>(Text[At + 1]) < 0xa0)
      Text.replace(At, 2, "?");
  }
  return Text;
}

size_t widthOf(StringRef Text) {
  const int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

void printDetail(StringRef Text, raw_ostream &Out) {
  constexpr size_t Margin = 8;
  for (StringRef Line : split(Text, '\n'))
    while (!Line.empty()) {
      const size_t Break = Line.size() + Margin <= PageWidth
                               ? StringRef::npos
                               : Line.rfind(' ', PageWidth - Margin);
      Out.indent(Margin) << harmless(Line.take_front(Break)) << "\n";
      Line = Line.substr(Break).ltrim(' ');
    }
}

void printSummary(const Table &Summary, raw_ostream &Out) {
  for (const auto [C, Value] : zip(Summary.Columns, Summary.Rows.front()))
    if (const std::string Text = showCell(Value, C.Of); !Text.empty())
      Out << C.Title << ": " << harmless(Text) << "\n";
}

/// A line of cells for the titles, and one for each row.
std::vector<std::vector<std::string>>
showRows(const Table &T, ArrayRef<std::vector<Cell>> Rows) {
  std::vector<std::vector<std::string>> Lines(1);
  for (const Column &C : T.Columns)
    Lines.back().push_back(C.Title.str());
  for (const std::vector<Cell> &Cells : Rows) {
    std::vector<std::string> &Line = Lines.emplace_back();
    std::string Indent;
    for (const auto [C, Value] : zip(T.Columns, Cells)) {
      const bool IsShown = C.Of != Unit::Detail && C.Of != Unit::Level;
      std::string Text = showCell(Value, C.Of);
      // Templates have very long names.
      if (C.Key == "function" && Text.size() > LongestFunction)
        Text.replace(LongestFunction, Text.size(), "...");
      Line.push_back(IsShown ? Indent + harmless(Text) : "");
      if (C.Of == Unit::Level)
        Indent.assign(2 * size_t(std::get<double>(Value)), ' ');
    }
  }
  return Lines;
}

void printTable(const Table &T, raw_ostream &Out) {
  // A tree has no order of importance, and is pruned already.
  const bool IsTree =
      any_of(T.Columns, [](const Column &C) { return C.Of == Unit::Level; });
  const ArrayRef Rows = ArrayRef(T.Rows).take_front(IsTree ? 100 : 16);
  const std::vector<std::vector<std::string>> Lines = showRows(T, Rows);
  // A column that is empty in all rows is left out.
  std::vector<size_t> Widths(T.Columns.size());
  for (const std::vector<std::string> &Line : drop_begin(Lines))
    for (const auto [Text, Title, Width] : zip(Line, Lines.front(), Widths))
      if (!Text.empty())
        Width = std::max({Width, widthOf(Text), Title.size()});

  Out << "\n" << T.Title << "\n";
  for (const auto [Index, Line] : enumerate(Lines)) {
    std::string Joined;
    for (const auto [C, Text, Width] : zip(T.Columns, Line, Widths)) {
      if (Width == 0)
        continue;
      const std::string Padding(Width - widthOf(Text), ' ');
      Joined += "  " + (C.Of == Unit::Text ? Text + Padding : Padding + Text);
    }
    Out << StringRef(Joined).rtrim(' ') << "\n";
    if (Index != 0)
      for (const auto [C, Value] : zip(T.Columns, Rows[Index - 1]))
        if (C.Of == Unit::Detail)
          printDetail(std::get<std::string>(Value), Out);
  }
  if (Rows.size() < T.Rows.size())
    Out << "  and " << T.Rows.size() - Rows.size()
        << " more, which --csv and --json show\n";
}

/// Whole numbers have no fraction, and others three places.
std::string plainNumber(double Value) {
  return formatv(Value == std::round(Value) ? "{0:f0}" : "{0:f3}", Value);
}

std::string csvField(const Cell &Value) {
  if (const auto *X = std::get_if<double>(&Value))
    return std::isfinite(*X) ? plainNumber(*X) : "";
  const std::string Text = asUtf8(std::get<std::string>(Value));
  // A spreadsheet would take these for the start of a formula.
  const StringRef Start = StringRef(Text).ltrim(' ');
  std::string Field = Start.find_first_of("=+-@\t\r\n") == 0 ? "\"'" : "\"";
  for (const char Letter : Text)
    Field.append(Letter == '"' ? 2 : 1, Letter);
  return Field + "\"";
}

void printJsonCell(const Cell &Value, json::OStream &Json) {
  if (const auto *Text = std::get_if<std::string>(&Value))
    Json.value(asUtf8(*Text));
  else if (const double X = std::get<double>(Value); std::isfinite(X))
    Json.rawValue(plainNumber(X));
  else
    Json.value(nullptr);
}

} // namespace

void printText(const Report &Tables, raw_ostream &Out) {
  printSummary(Tables.front(), Out);
  for (const Table &T : drop_begin(Tables))
    if (!T.Rows.empty())
      printTable(T, Out);
}

void printCsv(const Report &Tables, raw_ostream &Out) {
  for (const Table &T : Tables) {
    if (T.Rows.empty())
      continue;
    Out << "table";
    for (const Column &C : T.Columns)
      Out << "," << C.Key;
    for (const std::vector<Cell> &Cells : T.Rows) {
      Out << "\n" << T.Key;
      for (const Cell &Value : Cells)
        Out << "," << csvField(Value);
    }
    Out << "\n\n";
  }
}

void printJson(const Report &Tables, raw_ostream &Out) {
  json::OStream Json(Out, 2);
  Json.object([&] {
    for (const Table &T : Tables)
      Json.attributeArray(T.Key, [&] {
        for (const std::vector<Cell> &Cells : T.Rows)
          Json.object([&] {
            for (const auto [C, Value] : zip(T.Columns, Cells)) {
              Json.attributeBegin(C.Key);
              printJsonCell(Value, Json);
              Json.attributeEnd();
            }
          });
      });
  });
  Out << "\n";
}

} // namespace gangway::profile
