#include "tools/gangway/NvidiaProfilers.h"

#include "installation/Locations.h"
#include "tools/Programs.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <regex>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace gangway {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int BadUsage = 2;

constexpr const char *Help =
    R"(Gangway's profiler stands in for NVIDIA's, which is not on the PATH.

  nsys profile [-o NAME] PROGRAM   gangway profile -o NAME.gwprof PROGRAM
  nvprof [-o NAME] PROGRAM         The same
  nsys stats NAME.nsys-rep         gangway report NAME.gwprof
  nvprof -i NAME                   The same
  nsys-ui NAME.nsys-rep            gangway report --html NAME.html NAME.gwprof

An option with no counterpart gets a note. See 'gangway profile --help'.
)";

bool isAmong(std::string_view Word,
             std::initializer_list<std::string_view> List) {
  return std::ranges::count(List, Word) != 0;
}

Words splitAtCommas(const std::string &List) {
  Words Items;
  std::istringstream In(List);
  for (std::string Item; std::getline(In, Item, ',');)
    Items.push_back(Item);
  return Items;
}

/// Gives the status as a shell does, or -1 if the program cannot start.
int runAndWait(const Words &Command) {
  const std::optional<pid_t> Child = startProgram(pointersTo(Command).data());
  int Status = 0;
  return Child && waitpid(*Child, &Status, 0) >= 0 ? shellStatus(Status) : -1;
}

struct Option {
  std::string Name;
  std::string Value;
  /// As the user gave it.
  std::string Text;

  [[nodiscard]] bool is(std::initializer_list<std::string_view> Names) const {
    return isAmong(Name, Names);
  }
};

class Translator {
public:
  explicit Translator(char **Command) : Tool(fs::path(*Command).filename()) {
    while (*++Command)
      Rest.emplace_back(*Command);
  }

  int run() {
    if (Tool == "nsys" && !Rest.empty() && !Rest[0].starts_with("-")) {
      Verb = takeWord();
      if (!isAmong(Verb, {"profile", "stats", "analyze", "nvprof"}))
        return refuse("'" + Verb + "' has no counterpart in Gangway, which " +
                      "stands in for 'nsys profile' and 'nsys stats'");
    }
    const std::vector<Option> Options = takeOptions();
    for (const Option &Each : Options)
      if (Each.is({"-h", "--help", "--version", "-V", "-v"})) {
        std::fputs(Help, stdout);
        return 0;
      }
    if (Tool == "nsys" && Verb.empty())
      return refuse("give a command, such as 'nsys profile PROGRAM'");
    for (const Option &Each : Options)
      if (!(isNvprof() ? takeForNvprof(Each) : takeForNsys(Each)))
        note("'" + Each.Text + "' has no counterpart, and is ignored");
    if (Imported.empty() && (isNvprof() || Verb == "profile"))
      return record();
    if (Imported.empty() && Rest.size() != 1)
      return refuse("name one profile to show");
    const std::string File = profileFor(Imported.empty() ? Rest[0] : Imported);
    return Tool == "nsys-ui" ? showPage(File) : report(File);
  }

private:
  [[nodiscard]] bool isNvprof() const {
    return Tool.ends_with("prof") || Verb == "nvprof";
  }

  void note(const std::string &Text) const {
    std::fprintf(stderr, "%s: note: %s\n", Tool.c_str(), Text.c_str());
  }

  [[nodiscard]] int refuse(const std::string &Text) const {
    std::fprintf(stderr, "%s: error: %s\n", Tool.c_str(), Text.c_str());
    return BadUsage;
  }

  std::string takeWord() {
    std::string Word = Rest.front();
    Rest.erase(Rest.begin());
    return Word;
  }

  /// All other options take a value, even those such as `--stats true`.
  [[nodiscard]] bool isSwitch(const Option &O) const {
    if (O.is({"-h", "--help", "--version", "-V", "-v", "-q", "--quiet"}))
      return true;
    return isNvprof() &&
           (O.Name.starts_with("--print-") || O.Name.starts_with("--query-") ||
            O.is({"-s", "-f", "--force-overwrite", "--csv",
                  "--analysis-metrics", "--dependency-analysis",
                  "--profile-child-processes", "--profile-all-processes"}));
  }

  /// Leaves the program and its arguments, or the files. Options may also
  /// follow a file.
  std::vector<Option> takeOptions() {
    const bool TakesFiles = !isNvprof() && Verb != "profile";
    std::vector<Option> Options;
    Words Files;
    while (!Rest.empty() && (TakesFiles || Rest[0].starts_with("-"))) {
      const std::string Word = takeWord();
      if (Word == "--")
        break;
      if (!Word.starts_with("-")) {
        Files.push_back(Word);
        continue;
      }
      const size_t End = Word.starts_with("--") ? Word.find('=') : 2;
      Option &New = Options.emplace_back(Word.substr(0, End), "", Word);
      if (End < Word.size()) {
        New.Value = Word.substr(End + (Word[End] == '=' ? 1 : 0));
      } else if (!isSwitch(New) && !Rest.empty()) {
        New.Value = takeWord();
        New.Text += " " + New.Value;
      }
    }
    Rest.insert(Rest.begin(), Files.begin(), Files.end());
    return Options;
  }

  bool takeForNsys(const Option &O) {
    if (Verb != "profile") {
      if (O.is({"-f", "--format"}) && isAmong(O.Value, {"csv", "json"}))
        Format = "--" + O.Value;
      else if (O.is({"-r", "--report"}))
        note("'" + O.Text + "' chooses nothing: all tables are printed");
      else
        return O.is({"-q", "--quiet", "--force-export", "--force-overwrite"}) ||
               (O.is({"-f", "--format"}) && O.Value == "column") ||
               (O.is({"-o", "--output"}) && O.Value == "-");
    } else if (O.is({"-o", "--output"})) {
      Output = O.Value;
    } else if (O.is({"-e", "--env-var"})) {
      for (const std::string &Setting : splitAtCommas(O.Value))
        if (const size_t At = Setting.find('='); At != std::string::npos)
          setenv(Setting.substr(0, At).c_str(), &Setting[At + 1], 1);
    } else if (O.is({"-t", "--trace"})) {
      for (const std::string &Kind : splitAtCommas(O.Value))
        if (!isAmong(Kind, {"cuda", "openacc", "nvtx", "mpi"}))
          note("'" + Kind + "' is not traced, only OpenACC, NVTX and MPI");
    } else {
      // These ask for what is done anyway.
      return O.is({"--stats", "--mpi-impl"}) ||
             (O.is({"-f", "--force-overwrite", "-w", "--show-output"}) &&
              O.Value == "true") ||
             (O.is({"-s", "--sample"}) && O.Value != "none");
    }
    return true;
  }

  bool takeForNvprof(const Option &O) {
    if (O.is({"-o", "--export-profile", "--output-profile"}))
      Output = O.Value;
    else if (O.is({"-i", "--import-profile"}))
      Imported = O.Value;
    else if (O.is({"--csv"}))
      Format = "--csv";
    else if (O.Name.starts_with("--print-") && O.Name.ends_with("-trace"))
      note("for '" + O.Text + "', set NV_ACC_NOTIFY=3, or see the timeline " +
           "of 'gangway report --html'");
    else
      return (O.Name.starts_with("--print-") && O.Name.ends_with("-summary")) ||
             O.is({"-s", "-f", "--force-overwrite",
                   "--profile-child-processes"}) ||
             (O.is({"--cpu-profiling", "--openacc-profiling"}) &&
              O.Value == "on") ||
             (O.is({"--cpu-profiling-mode"}) && O.Value == "top-down");
    return true;
  }

  /// A name means the same file when it is written and when it is read.
  [[nodiscard]] std::string profileFor(const std::string &Name) const {
    static const std::regex PerProcess(R"([-_.]?%(q\{\w*\}|[hpn]))");
    fs::path File = std::regex_replace(Name, PerProcess, "");
    if (File != Name)
      note("all processes make one profile, so '" + Name +
           "' loses its '%' parts");
    if (isAmong(File.extension().string(),
                {".gwprof", ".nsys-rep", ".qdrep", ".sqlite", ".nvvp",
                 ".nvprof", ".prof"}))
      File.replace_extension();
    return (File.filename().empty() ? File / "report" : File).string() +
           ".gwprof";
  }

  [[nodiscard]] Words announce(Words Arguments) const {
    std::string Shown = "gangway";
    for (const std::string &Word : Arguments)
      Shown += " " + shellWord(Word);
    note("NVIDIA's " + Tool + " is not on the PATH, so this runs: " + Shown);
    Arguments.insert(Arguments.begin(), gangwayPrefix() + "/bin/gangway");
    return Arguments;
  }

  /// In place of this process, so that signals reach the profiler.
  [[nodiscard]] int become(Words Arguments) const {
    const Words Command = announce(std::move(Arguments));
    execv(Command[0].c_str(), pointersTo(Command).data());
    return refuse("cannot run '" + Command[0] + "': " + std::strerror(errno));
  }

  int record() {
    if (Rest.empty())
      return refuse("there is no program to run");
    if (!Format.empty())
      note("for '--csv', run 'gangway report --csv' on the profile");
    // nsys numbers its reports.
    for (unsigned N = 1; Output.empty() && !isNvprof(); ++N)
      if (const std::string Name = "report" + std::to_string(N);
          access(profileFor(Name).c_str(), F_OK) != 0)
        Output = Name;
    Words Arguments{"profile"};
    if (!Output.empty())
      Arguments.insert(Arguments.end(), {"-o", profileFor(Output)});
    Arguments.emplace_back("--");
    Arguments.insert(Arguments.end(), Rest.begin(), Rest.end());
    return become(Arguments);
  }

  [[nodiscard]] int report(const std::string &File) const {
    return become(Format.empty() ? Words{"report", File}
                                 : Words{"report", Format, File});
  }

  [[nodiscard]] int showPage(const std::string &File) const {
    const std::string Page = fs::path(File).replace_extension(".html");
    if (const int Status =
            runAndWait(announce({"report", "--html", Page, File})))
      return Status;
    const bool HasScreen =
        std::getenv("DISPLAY") || std::getenv("WAYLAND_DISPLAY");
    if (!HasScreen || runAndWait({"xdg-open", Page}) != 0)
      note("open '" + Page + "' in a browser");
    return 0;
  }

  const std::string Tool;
  /// As in `nsys profile`.
  std::string Verb;
  Words Rest;
  std::string Output;
  std::string Imported;
  /// An option of `gangway report`.
  std::string Format;
};

} // namespace

bool isNvidiaProfiler(const char *Program) {
  return isAmong(fs::path(Program).filename().string(),
                 {"nsys", "nsys-ui", "nvprof", "pgprof"});
}

int replaceNvidiaProfiler(char **Command) { return Translator(Command).run(); }

} // namespace gangway
