#include "tools/port/References.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gangway::port {
namespace {

/// The subscript that `*pointer` stands for.
const Node &zero() {
  static const Node Zero = outline::constant(0);
  return Zero;
}

void dereference(Reference &R) {
  if (std::exchange(R.IsAddress, false))
    return;
  if (R.Subscripts.empty() && R.To.depth() > 1)
    R.To.Steps.push_back(nullptr);
  else
    R.Subscripts.push_back(&zero());
  R.Rank -= R.Rank != 0;
}

void select(Reference &R, const Variable &Member) {
  R.IsAddress = false;
  if (R.isWhole())
    R.Subscripts.clear();
  const bool IsOfArray = !R.Subscripts.empty() || R.To.rank() > R.To.depth();
  const bool Leads = Path{{&Member}}.isIndirect();
  if (!IsOfArray || Leads)
    R.To.Steps.push_back(&Member);
  R.IsNested |= IsOfArray && Leads;
  R.IsExact &= !IsOfArray;
  R.Rank = Member.Rank + (R.To.depth() == 0 && IsOfArray ? R.Rank : 0);
}

void addFactors(const Node &Product, std::vector<Node> &To) {
  if (const Node &N = bare(Product); N.What != Kind::Operator || N.Text != "*")
    return To.push_back(enclosed(N));
  for (const Node &Factor : bare(Product).Parts)
    addFactors(Factor, To);
}

class Speller {
public:
  Speller(const Program &P, const Position &At) : P(P), At(At) {}

  std::string text(const Node &N) {
    switch (N.What) {
    case Kind::Name:
      return require(P.nameOf(P.variable(N), At.In, At.Line));
    case Kind::Member:
      return member(N);
    case Kind::Element: {
      SmallVector<std::string> Subscripts;
      for (const Node &Each : drop_begin(N.Parts))
        Subscripts.push_back(text(Each));
      return At.In.isFortran()
                 ? text(N.Parts[0]) + "(" + join(Subscripts, ",") + ")"
                 : text(N.Parts[0]) + "[" + Subscripts[0] + "]";
    }
    case Kind::Range:
      // The outline does not tell `a(k:)` from `a(:k)`.
      Failed |= N.Parts.size() == 1 || N.has(outline::IsStrided);
      return N.Parts.empty() ? ":"
                             : text(N.Parts[0]) + ":" + text(N.Parts.back());
    case Kind::Deref:
      return bare(N.Parts[0]).What == Kind::Address
                 ? text(bare(N.Parts[0]).Parts[0])
                 : "(*" + text(N.Parts[0]) + ")";
    case Kind::Keyword:
      return text(N.Parts[0]);
    case Kind::Operator:
      return operation(N);
    case Kind::Macro:
      Failed |= !Program::knowsMacro(At.In, N.Text);
      return N.Text;
    case Kind::Literal:
    case Kind::SizeOf:
      Failed |= N.Text.empty();
      return N.Text;
    default:
      return require(std::nullopt);
    }
  }

  bool Failed = false;

private:
  std::string require(const std::optional<std::string> &Text) {
    Failed |= !Text;
    return Text.value_or("");
  }

  std::string member(const Node &N) {
    const std::string &Name = P.variable(N).Name;
    const Node *Parent = &bare(N.Parts[0]);
    if (At.In.isFortran())
      return text(*Parent) + "%" + Name;
    if (Parent->What == Kind::Address)
      Parent = &Parent->Parts[0];
    const std::optional<Reference> R = referenceOf(P, *Parent, false);
    Failed |= !R;
    const std::string Start = text(*Parent);
    return Start == "this" ? Name : Start + (R && R->Rank ? "->" : ".") + Name;
  }

  std::string operation(const Node &N) {
    if (N.Text == "()")
      return "(" + text(N.Parts[0]) + ")";
    Failed |= N.Text.empty() || N.Text == "," || N.Parts.size() > 2;
    std::string Sign = N.Text;
    if (At.In.isFortran())
      Sign = StringSwitch<StringRef>(N.Text)
                 .Case("!=", "/=")
                 .Case("&&", ".and.")
                 .Case("||", ".or.")
                 .Case("!", ".not. ")
                 .Default(N.Text);
    if (N.Parts.size() == 1)
      return Sign + text(N.Parts[0]);
    const std::string Right = text(N.Parts[1]);
    // Without a space, `a - -b` would become a decrement.
    if (!is_contained<StringRef>({"+", "-", "*", "/"}, Sign) ||
        bare(N.Parts[1]).Parts.size() == 1)
      Sign = " " + Sign + " ";
    return text(N.Parts[0]) + Sign + Right;
  }

  const Program &P;
  const Position &At;
};

} // namespace

unsigned Path::trailingStars() const {
  return find_if(reverse(Steps), [](const Variable *V) { return V; }) -
         Steps.rbegin();
}

const Variable &Path::last() const {
  return *Steps[Steps.size() - 1 - trailingStars()];
}

bool Path::isIndirect() const {
  return last().Depth != 0 || last().has(outline::IsPointer) ||
         last().has(outline::IsAllocatable) || last().has(outline::IsOpaque);
}

bool Path::startsWith(const Path &Start) const {
  return ArrayRef(Steps).take_front(Start.Steps.size()) ==
         ArrayRef(Start.Steps);
}

std::string Path::quoted() const { return "'" + last().Name + "'"; }

bool Path::operator<(const Path &Other) const {
  return std::ranges::lexicographical_compare(
      Steps, Other.Steps, [](const Variable *A, const Variable *B) {
        return A && B ? std::tie(A->Name, A->Id) < std::tie(B->Name, B->Id)
                      : B != nullptr;
      });
}

bool Reference::isWhole() const {
  return Subscripts.empty() ||
         (Subscripts.size() == 1 && Subscripts[0] == &zero());
}

Reference Reference::follow(const Path &Longer, size_t Skipped) const {
  Reference R = *this;
  for (const Variable *Step : drop_begin(Longer.Steps, Skipped))
    if (Step)
      select(R, *Step);
    else
      dereference(R);
  return R;
}

std::optional<Reference> referenceOf(const Program &P, const Node &Expression,
                                     bool IsFortran, CallResolver Returned) {
  const Node &N = bare(Expression);
  const auto Part = [&](size_t Number) {
    return referenceOf(P, N.Parts[Number], IsFortran, Returned);
  };
  if (N.What == Kind::Name)
    return Reference::whole({{&P.variable(N)}});
  if (N.What == Kind::Call)
    return Returned ? Returned(N) : std::nullopt;
  // As in `*p++`.
  if (N.What == Kind::Assign && !IsFortran) {
    std::optional<Reference> R = Part(0);
    if (!R || R->Rank == 0)
      return std::nullopt;
    R->Subscripts.push_back(&N);
    R->IsExact = false;
    return R;
  }
  if (N.What == Kind::Operator && !IsFortran && N.Parts.size() == 2 &&
      (N.Text == "+" || N.Text == "-")) {
    for (const size_t Side : {0, 1})
      if (std::optional<Reference> R = Part(Side); R && R->Rank != 0) {
        R->Subscripts.push_back(&N.Parts[1 - Side]);
        R->IsExact = false;
        return R;
      }
    return std::nullopt;
  }
  if (N.What != Kind::Member && N.What != Kind::Element &&
      N.What != Kind::Deref && N.What != Kind::Address)
    return std::nullopt;
  std::optional<Reference> R = Part(0);
  if (!R)
    return R;
  if (N.What == Kind::Member) {
    select(*R, P.variable(N));
  } else if (N.What == Kind::Deref) {
    dereference(*R);
  } else if (N.What == Kind::Address) {
    R->IsAddress = R->Subscripts.empty();
    R->Rank += !R->IsAddress;
    R->IsExact &= R->IsAddress;
  } else {
    const auto Subscripts = drop_begin(N.Parts);
    const size_t Ranges = count_if(
        Subscripts, [](const Node &Each) { return Each.What == Kind::Range; });
    append_range(R->Subscripts, make_pointer_range(Subscripts));
    R->Rank = IsFortran ? Ranges : R->Rank - (R->Rank != 0);
    R->IsExact &= Ranges == 0;
  }
  return R;
}

bool isSame(const Node &A, const Node &B) {
  const Node &X = bare(A);
  const Node &Y = bare(B);
  return X.What == Y.What && X.What != Kind::Other && X.Text == Y.Text &&
         X.Id == Y.Id && std::ranges::equal(X.Parts, Y.Parts, isSame);
}

Node expressionFor(const Path &P) {
  Node N{Kind::Name, "", P.root().Id};
  for (const Variable *Step : drop_begin(P.Steps))
    N = {Step ? Kind::Member : Kind::Deref, "", Step ? Step->Id : "", {N}};
  return N;
}

Node operation(const char *Sign, std::vector<Node> Operands) {
  return {Kind::Operator, Sign, "", std::move(Operands)};
}

Node enclosed(const Node &N) {
  return bare(N).What == Kind::Operator ? operation("()", {bare(N)}) : bare(N);
}

std::optional<Node> without(const Node &Product,
                            function_ref<bool(const Node &)> Matches) {
  std::vector<Node> Factors;
  addFactors(Product, Factors);
  const auto Found = find_if(Factors, Matches);
  if (Found == Factors.end())
    return std::nullopt;
  Factors.erase(Found);
  erase_if(Factors, [](const Node &N) {
    return N.What == Kind::Literal && N.Text == "1";
  });
  Node Rest = Factors.empty() ? Node{Kind::Literal, "1"} : Factors[0];
  for (const Node &Factor : drop_begin(Factors, !Factors.empty()))
    Rest = operation("*", {Rest, Factor});
  return Rest;
}

std::optional<std::string> spell(const Program &P, const Node &Expression,
                                 const Position &At) {
  Speller Writer(P, At);
  std::string Text = Writer.text(Expression);
  return Writer.Failed ? std::nullopt : std::optional(std::move(Text));
}

} // namespace gangway::port
