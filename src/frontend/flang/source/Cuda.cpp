#include "frontend/flang/source/Cuda.h"

#include "frontend/flang/source/Structure.h"
#include "region/ClauseText.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gangway::fortran {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
cl::opt<bool> TakesCuda("gangway-cuda", cl::desc("Take CUDA Fortran"));

constexpr StringLiteral InsteadOfKernels =
    "; write its loops under '!$cuf kernel do' or '!$acc parallel loop', or "
    "write it in CUDA C++ and call that through bind(c)";

constexpr std::array<StringRef, 7> DataAttributes = {
    "device", "managed", "constant", "unified", "pinned", "shared", "texture"};

/// One thread takes its iterations in order, so they may depend on each other.
bool hasSerialAxis(StringRef Chevrons) {
  const SmallVector<StringRef> Sizes = splitOutside(Chevrons, ',');
  const auto AxesOf = [](StringRef Size) {
    Size = Size.trim();
    if (Size.starts_with("(") && Size.ends_with(")"))
      Size = Size.drop_front().drop_back();
    return splitOutside(Size, ',');
  };
  return Sizes.size() >= 2 &&
         any_of(zip(AxesOf(Sizes[0]), AxesOf(Sizes[1])), [](const auto &Axis) {
           const auto &[Blocks, Threads] = Axis;
           return Blocks.trim() == "1" && Threads.trim() == "1";
         });
}

class CudaRespeller {
public:
  CudaRespeller(Source &Text, const std::vector<Statement> &Statements)
      : Text(Text), Lines(findStructure(Text.Text, Statements, {CufSentinel})),
        Done(Text.Text.data()) {}

  std::optional<std::vector<Piece>> run() {
    for (const Line &L : Lines) {
      if (L.IsDirective)
        visitDirective(L);
      else if (L.What == Line::Procedure)
        visitProcedure(L);
      else if (L.Executable && !L.DeclaresInBlock)
        visitAction(L.body());
      else if (L.What == Line::Other)
        visitDeclaration(L);
    }
    drop(StringRef(Text.Text).take_back(0));
    if (Failed)
      return std::nullopt;
    return std::move(Result);
  }

private:
  using Groups = SmallVector<StringRef>;

  /// Copies the text before `Place`, and goes on after it.
  void drop(StringRef Place) {
    Result.push_back({StringRef(Done, Place.begin() - Done), ""});
    Done = Place.end();
  }
  void write(StringRef Place, const Twine &New) {
    Result.push_back({Place, New.str()});
  }
  void copy(StringRef Place) { Result.push_back({Place, ""}); }

  void refuse(StringRef Place, const Twine &Message) {
    Text.report(Place, Message.str(), /*IsError=*/true);
    Failed = true;
  }

  void visitDirective(const Line &L) {
    Groups Parts;
    if (!KernelDo.match(L.body(), &Parts))
      return refuse(L.Text, "expected '!$cuf kernel do', which is the only "
                            "'!$cuf' directive");
    const Line *Next = &L + 1;
    if (Next == Lines.data() + Lines.size() || Next->What != Line::CountedDo)
      return refuse(L.Text, "a 'do' loop with an index and bounds must follow "
                            "'!$cuf kernel do'");
    drop(L.Text);
    // Whichever stream the loop names, it starts after all the device's work.
    write(L.Text, "continue\nblock\ninterface\npure subroutine gangway_await()"
                  "bind(c,name='__gw_follow_device')\nend subroutine\n"
                  "end interface\ncall gangway_await()\nend block\n");
    // `kernels` finds the reductions that are not named.
    write(L.Text, Sentinel + " kernels loop " +
                      (hasSerialAxis(Parts[3]) ? "" : "independent "));
    if (!Parts[1].empty()) {
      write(L.Text, "collapse");
      copy(Parts[1]);
    }
    StringRef Rest = Parts[4];
    for (; Reduction.match(Rest, &Parts); Rest = Rest.substr(Parts[0].size())) {
      write(Parts[0], " reduction");
      copy(Parts[2]);
    }
    if (!Rest.trim().empty())
      refuse(Rest.trim(), "expected '<<<grid, block>>>' or 'reduce(...)'");
  }

  [[nodiscard]] bool isDeviceProcedure(int N) const {
    Groups Parts;
    return N >= 0 && Lines[N].What == Line::Procedure &&
           Prefix.match(Lines[N].body(), &Parts) && Parts[2].contains("device");
  }

  void visitProcedure(const Line &L) {
    Groups Parts;
    if (!Prefix.match(L.body(), &Parts))
      return;
    if (Parts[2].contains("global"))
      return refuse(Parts[1], "a kernel with 'attributes(global)' is not "
                              "supported" +
                                  InsteadOfKernels);
    drop(Parts[1]);
    if (Parts[2].contains("device")) {
      // The next statement may be on the same line.
      const StringRef Rest =
          StringRef(Text.Text).substr(L.body().end() - Text.Text.data());
      drop(Rest.take_front(Rest.find_first_not_of(" ;\n")));
      write(Parts[1], "\n" + Sentinel + " routine seq\n");
    }
  }

  void visitAction(StringRef Action) {
    if (const StringRef Launch = Action.substr(findOutside(Action, '<'));
        Launch.starts_with("<<<"))
      refuse(Launch, "the launch of a kernel with '<<<...>>>' is not "
                     "supported" +
                         InsteadOfKernels);
    else if (Groups Parts; AllocateOption.match(Action, &Parts))
      refuse(Parts[2], "'allocate' does not take '" + Parts[2] +
                           "='; remove that specifier");
  }

  /// The attribute that Flang gets in place of `Word`, or nothing.
  StringRef standIn(const Line &L, StringRef Word, bool IsPointer) {
    if (Word == "shared" || Word == "texture") {
      refuse(Word, "'" + Word +
                       "' data is not supported; use 'device' data, or an "
                       "array that is private to '!$acc loop gang'");
      return {};
    }
    if (Word == "pinned") {
      if (!std::exchange(HasWarned, true))
        Text.report(Word,
                    "'pinned' data is ordinary host memory here; -gpu=pinned "
                    "page-locks what OpenACC's clauses copy",
                    /*IsError=*/false);
      return {};
    }
    // All that such a procedure declares is on the device in any case.
    if (isDeviceProcedure(L.Owner))
      return {};
    if (!IsPointer)
      return "managed";
    const bool InModule = L.Owner >= 0 && Lines[L.Owner].What == Line::Module;
    return InModule || InType ? "device" : "unified";
  }

  void visitDeclaration(const Line &L) {
    const StringRef Body = L.body();
    InType = TypeStart.match(Body) || (InType && !Body.starts_with("end"));
    if (Groups Parts; AttributeStatement.match(Body, &Parts))
      return visitAttributeStatement(L, Parts[1], Parts[3]);
    const size_t End = findOutside(Body, ':');
    if (!Body.substr(End).starts_with("::"))
      return;
    Groups Words = splitOutside(Body.take_front(End), ',');
    for (StringRef &Word : Words)
      Word = Word.trim();
    for (const StringRef Word : drop_begin(Words, Words.empty() ? 0 : 1)) {
      if (!is_contained(DataAttributes, Word))
        continue;
      const StringRef New = standIn(L, Word, is_contained(Words, "pointer"));
      const size_t Comma = Body.rfind(',', Word.begin() - Body.begin());
      drop(Body.slice(Comma, Word.end() - Body.begin()));
      if (!New.empty())
        write(Word, "," + New);
    }
  }

  void visitAttributeStatement(const Line &L, StringRef Word, StringRef Names) {
    if (!is_contained(DataAttributes, Word))
      return;
    drop(L.Text);
    for (StringRef Name : splitOutside(Names, ',')) {
      Name = Name.trim();
      const StringRef New = standIn(
          L, Word, isListed(Lines, L.Owner, "(.*, *)?pointer(.*[:,])?", Name));
      if (New.empty())
        continue;
      write(Word, "attributes(" + New + ")::");
      copy(Name);
      write(Name, "\n");
    }
  }

  const Regex KernelDo{
      "^!\\$cuf *kernel *do *(\\([^<]*\\))? *(<<<(.*)>>>)?(.*)$"};
  const Regex Reduction{"^[ ,]*(reduce|reduction) *(\\([^()]*\\))"};
  const Regex Prefix{"(attributes *\\(([a-z_, ]*)\\)).*(subroutine|function)"};
  const Regex AttributeStatement{"^attributes *\\( *([a-z]*) *\\) *(::)?(.*)$"};
  const Regex TypeStart{"^type *(,|::|[a-z][a-z0-9_]* *$)"};
  const Regex AllocateOption{"(^|[ )])allocate *\\(.*, *(pinned|stream) *="};

  Source &Text;
  std::vector<Line> Lines;
  std::vector<Piece> Result;
  /// The end of the text that `Result` covers.
  const char *Done;
  bool InType = false;
  bool HasWarned = false;
  bool Failed = false;
};

} // namespace

bool takesCudaFortran() { return TakesCuda; }

bool mayHoldCuda(std::string_view Source) {
  const auto Holds = [&](StringRef Word) {
    return StringRef(Source).contains(Word);
  };
  return TakesCuda && (any_of(DataAttributes, Holds) || Holds(CufSentinel) ||
                       Holds("attributes") || Holds("<<<") || Holds("stream"));
}

std::optional<std::vector<Piece>>
respellCuda(Source &Text, const std::vector<Statement> &Statements) {
  return CudaRespeller(Text, Statements).run();
}

} // namespace gangway::fortran
