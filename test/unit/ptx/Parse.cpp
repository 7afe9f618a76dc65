/// Reads PTX.
#include "Ptx.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <utility>

namespace gangway::test::ptx {
namespace {

using Words = std::vector<std::string>;

bool holds(std::string_view Text, std::string_view Piece) {
  return Text.find(Piece) != std::string_view::npos;
}

Words split(std::string Text, std::string_view Separators) {
  std::ranges::replace_if(
      Text, [&](char C) { return holds(Separators, {&C, 1}); }, ' ');
  std::istringstream In(Text);
  Words All;
  for (std::string Word; In >> Word;)
    All.push_back(Word);
  return All;
}

bool readType(const std::string &Part, Type &Found) {
  if (Part == "pred")
    Found = {'u', 1};
  else if (Part.size() > 1 && std::strchr("busf", Part[0]) &&
           std::isdigit(Part[1]))
    Found = {Part[0], unsigned(std::stoi(Part.substr(1)))};
  else
    return false;
  return true;
}

uint64_t readNumber(const std::string &Text) {
  if (Text.starts_with("0d") || Text.starts_with("0f"))
    return std::stoull(Text.substr(2), nullptr, 16);
  return std::stoull(Text, nullptr, 0);
}

/// Such as `.shared .align 8 .b8 name[64] = {1, 2}`.
struct Variable {
  explicit Variable(const std::string &Text) {
    Words All = split(Text, "[]{},=;");
    Type Element;
    const auto Typed = std::ranges::find_if(All, [&](const std::string &Word) {
      return readType(Word.substr(1), Element);
    });
    ElementBytes = Bytes = Alignment = Element.Bits / 8;
    if (const auto Said = std::ranges::find(All, ".align"); Said < Typed)
      Alignment = readNumber(Said[1]);
    auto Next = std::find_if(Typed, All.end(), [](const std::string &Word) {
      return Word[0] != '.' && !std::isdigit(Word[0]);
    });
    Name = *Next++;
    if (holds(Text, "["))
      Bytes *= readNumber(*Next++);
    Values.assign(Next, All.end());
  }

  /// Gives its offset in an area of `Used` bytes, which grows.
  uint64_t placeAfter(uint64_t &Used) const {
    const uint64_t Offset = (Used + Alignment - 1) / Alignment * Alignment;
    Used = Offset + Bytes;
    return Offset;
  }

  std::string Name;
  uint64_t ElementBytes;
  uint64_t Bytes;
  uint64_t Alignment;
  Words Values;
};

class KernelReader {
public:
  KernelReader(Module &M, Kernel &K, const Words &Shared) : K(K) {
    for (auto &[Name, Bytes] : M.Globals)
      Names[Name] = {Zero, uint64_t(Bytes.data())};
    for (const std::string &Line : Shared)
      read(Line);
    unsigned Register = LaneIndex;
    for (const std::string Name : {"%tid.", "%ntid.", "%ctaid.", "%nctaid."})
      for (const char Axis : {'x', 'y', 'z'})
        Names[Name + Axis] = {Register++};
  }

  void read(const std::string &Line) {
    if (Line.starts_with(".param") && Statements.empty()) {
      const Variable V(Line);
      Names[V.Name] = {
          Zero, uint64_t(&K.Parameters.at(V.placeAfter(K.ParameterBytes)))};
    } else if (Line.starts_with(".shared")) {
      const Variable V(Line);
      Names[V.Name] = {Zero,
                       uint64_t(&K.Shared.at(V.placeAfter(K.SharedBytes)))};
    } else if (Line.starts_with(".local")) {
      const Variable V(Line);
      Names[V.Name] = {LocalMemory, V.placeAfter(K.LocalBytes)};
    } else if (holds(Line, ".branchtargets")) {
      Table = &Tables[split(Line, ":")[0]];
    } else if (Table && Line[0] == '$') {
      *Table += " " + Line;
      Table = Line.ends_with(',') ? Table : nullptr;
    } else if (Line.starts_with("brx")) {
      const Words All = split(Line, ",");
      Statements.push_back(All[0] + " " + All[1] + Tables[All[2]]);
    } else if (Line.ends_with(':')) {
      Names[Line.substr(0, Line.size() - 1)] = {Zero, Statements.size()};
    } else if (Line[0] != '.') {
      Statements.push_back(Line);
    }
  }

  /// Comes last, since a branch may go forwards.
  void translate() {
    for (const std::string &Text : Statements) {
      Instruction &I = K.Code.emplace_back();
      I.Text = Text;
      Words All = split(Text, "[]{}(),;");
      if (All[0][0] == '@') {
        I.GuardValue = All[0][1] != '!';
        I.Guard = operand(All[0].substr(I.GuardValue ? 1 : 2)).Register;
        All.erase(All.begin());
      }
      I.Parts = split(All[0], ".");
      bool IsFirst = true;
      for (const std::string &Part : I.Parts)
        if (readType(Part, I.From) && std::exchange(IsFirst, false))
          I.To = I.From;
      I.StartsWithList = Text.find('{') < Text.find(',');
      for (const std::string &Word : std::span(All).subspan(1))
        I.Operands.push_back(operand(Word));
      I.Do = actionOf(I);
    }
  }

private:
  Operand operand(const std::string &Word) {
    if (std::isdigit(Word[0]) || Word[0] == '-')
      return {Zero, readNumber(Word)};
    const Words Terms = split(Word, "+");
    const auto [Found, IsNew] = Names.try_emplace(Terms[0], K.Registers);
    K.Registers += IsNew ? 1 : 0;
    return {Found->second.Register,
            Found->second.Constant +
                (Terms.size() > 1 ? readNumber(Terms[1]) : 0)};
  }

  Kernel &K;
  std::map<std::string, Operand> Names;
  Words Statements;
  /// The lists of labels that `brx` chooses from, and the one that is being
  /// read.
  std::map<std::string, std::string> Tables;
  std::string *Table = nullptr;
};

/// Leaves out comments and the braces of scopes.
Words statementsOf(const std::string &Text) {
  Words All;
  std::istringstream Lines(Text);
  for (std::string Line; std::getline(Lines, Line);) {
    std::istringstream Pieces(Line == "}" ? ".end"
                                          : Line.substr(0, Line.find("//")));
    for (std::string Piece; std::getline(Pieces, Piece, ';');) {
      Piece.erase(0, Piece.find_first_not_of(" \t{})"));
      Piece.erase(Piece.find_last_not_of(" \t") + 1);
      if (!Piece.empty())
        All.push_back(Piece);
    }
  }
  return All;
}

} // namespace

bool Instruction::has(std::string_view Part) const {
  return std::ranges::count(Parts, Part) != 0;
}

Module::Module(const std::string &Text) {
  const Words All = statementsOf(Text);
  Words Shared;
  for (auto Next = All.begin(); Next != All.end(); ++Next) {
    if (holds(*Next, ".entry")) {
      KernelReader Reader(*this, Kernels[split(*Next, "(").back()], Shared);
      while (*++Next != ".end")
        Reader.read(*Next);
      Reader.translate();
    } else if (Next->starts_with(".shared")) {
      Shared.push_back(*Next);
    } else if (holds(*Next, ".global .align")) {
      const Variable V(*Next);
      std::vector<uint64_t> &Room = Globals[V.Name];
      Room.resize((V.Bytes / sizeof(uint64_t)) + 1);
      char *To = reinterpret_cast<char *>(Room.data());
      for (const std::string &Value : V.Values) {
        const uint64_t Bits = std::isdigit(Value[0]) ? readNumber(Value) : 0;
        To = static_cast<char *>(mempcpy(To, &Bits, V.ElementBytes));
      }
    }
  }
}

} // namespace gangway::test::ptx
