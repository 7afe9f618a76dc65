#include "tools/profile/record/Tracks.h"

#include "tools/Files.h"

#include "abi/Watch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace gangway::profile {
namespace {

void readCompilersNotes(const json::Object &Notes, Site &S) {
  SmallVector<StringRef> Entries;
  for (const StringRef Entry :
       split(Notes.getString("schedule").value_or("").trim(), '\n'))
    Entries.push_back(Entry.trim());
  S.Schedule = join(Entries, "\n");
  S.IsDouble = Notes.getBoolean("double").value_or(false);
  S.Reduces = Notes.getBoolean("reduces").value_or(false);
  if (const json::Array *Serial = Notes.getArray("serial"))
    for (const json::Value &Entry : *Serial)
      if (const json::Object *Loop = Entry.getAsObject())
        S.Serial.push_back({Loop->getInteger("line").value_or(0),
                            Loop->getString("why").value_or("").str(),
                            Loop->getString("clauses").value_or("").str(),
                            Loop->getBoolean("host").value_or(false),
                            Loop->getInteger("outer").value_or(0)});
  if (const json::Object *Strided = Notes.getObject("strided")) {
    S.StridedLine = Strided->getInteger("line").value_or(0);
    S.BetterLine = Strided->getInteger("better").value_or(0);
    S.IsBetterMovable = Strided->getBoolean("movable").value_or(false);
  }
}

/// Adds the nests that the compiler has fused with the kernel at `At`.
void addFusedLoops(StringRef Notes, const Place &At, std::vector<Place> &To) {
  const auto Json = parseJson(Notes);
  const json::Object *Fields = Json ? Json->getAsObject() : nullptr;
  if (const json::Array *Lines = Fields ? Fields->getArray("fused") : nullptr)
    for (const json::Value &Line : *Lines)
      To.push_back({At.File, At.Function, Line.getAsInteger().value_or(0)});
}

std::vector<Place> findFused(const Fields &Note) {
  std::vector<Place> Found;
  const auto Add = [&](const std::string &Suffix) {
    const Place At{Note.text("file" + Suffix), Note.text("function" + Suffix),
                   Note.number("line" + Suffix)};
    if (!Suffix.empty())
      Found.push_back(At);
    addFusedLoops(Note.text("notes" + Suffix), At, Found);
  };
  Add("");
  for (Number Index = 0; Note.number("line" + itostr(Index)) != 0; ++Index)
    Add(itostr(Index));
  return Found;
}

std::string queueName(Number Queue) {
  if (Queue == abi::SideUploads)
    return "uploads beside kernels";
  if (Queue == abi::SideDownloads)
    return "downloads beside kernels";
  if (Queue == abi::AsyncSync)
    return "no queue";
  return Queue == abi::AsyncNoValue ? "default queue"
                                    : "queue " + itostr(Queue);
}

} // namespace

Number TrackBuilder::deviceOf(const Fields &Note) {
  const Device New{Note.text("device_type"),   Note.text("device_name"),
                   Note.number("peak_lanes"),  Note.number("peak_bytes"),
                   Note.number("peak_single"), Note.number("peak_double")};
  const Number Index =
      find_if(To.Devices,
              [&](const Device &Old) {
                return Old.Type == New.Type && Old.Name == New.Name;
              }) -
      To.Devices.begin();
  if (size_t(Index) == To.Devices.size())
    To.Devices.push_back(New);
  return Index;
}

Number TrackBuilder::siteOf(const Fields &Note, Kind What) {
  std::string Key;
  for (const char *Field : {"kind", "file", "function", "line", "name",
                            "device_type", "device_name"})
    Key += Note.text(Field) + '\0';
  std::vector<Place> Fused = findFused(Note);
  for (const Place &Other : Fused)
    Key += Other.File + '\0' + itostr(Other.Line) + '\0';
  const auto [Found, IsNew] = Sites.try_emplace(Key, To.Sites.size());
  if (!IsNew)
    return Found->second;
  Site &S = To.Sites.emplace_back();
  S.What = What;
  S.File = Note.text("file");
  S.Function = Note.text("function");
  S.Line = Note.number("line");
  S.Name = Note.text("name");
  S.Directive = Note.text("directive");
  S.DirectiveLine = isOnDevice(What) ? Note.number("directive_line") : S.Line;
  S.Device = isOnDevice(What) ? deviceOf(Note) : None;
  S.Fused = std::move(Fused);
  S.Registers = Note.number("registers");
  const auto Json = parseJson(Note.text("notes"));
  if (const json::Object *Notes = Json ? Json->getAsObject() : nullptr) {
    readCompilersNotes(*Notes, S);
    To.IsFortran |= Notes->getBoolean("fortran").value_or(false);
  }
  return Found->second;
}

Number TrackBuilder::rowOf(const Fields &Note, Kind What, Number Rank,
                           const std::string &Prefix) {
  const Number Thread = Note.number("thread");
  const std::string ThreadName =
      Thread == 0 ? "main thread" : "thread " + itostr(Thread);
  Row New{Rank, Prefix + ThreadName};
  if (What == Kind::StartEnd)
    New.Name += ", start/end ranges";
  if (isOnDevice(What)) {
    const std::string Type = Note.text("device_type");
    const std::string Unit = Prefix + Type + " " + Note.text("device_number");
    const Number Queue = Note.number("queue");
    // The CPU has no queues: each thread runs its own kernels.
    const bool IsCpu = Type == "multicore" || Type == "host";
    New.Name = Unit + ", " + (IsCpu ? ThreadName : queueName(Queue));
    New.Unit = Units.try_emplace({Rank, Unit}, Units.size()).first->second;
    New.IsAsync = !is_contained(
        {abi::AsyncSync, abi::SideUploads, abi::SideDownloads}, Queue);
  }
  const auto [Found, IsNew] =
      Rows.try_emplace({Rank, New.Name}, To.Rows.size());
  if (IsNew)
    To.Rows.push_back(New);
  return Found->second;
}

std::map<uint32_t, uint32_t> TrackBuilder::add(const Process &P, Number Rank) {
  std::map<uint32_t, uint32_t> Numbers;
  const Number Earlier = ProcessesOfRank[Rank];
  const std::string Prefix =
      Earlier == 0 ? "" : "process " + itostr(Earlier + 1) + ", ";
  for (const Fields &Note : P.Notes) {
    const auto What = static_cast<Kind>(Note.number("kind"));
    if (Note.text("note") != "track" || What > Kind::Last ||
        Note.number("hidden") != 0)
      continue;
    Numbers[Note.number("id")] = To.Tracks.size();
    const auto Has = [&](abi::WorkFlag Flag) {
      return (Note.number("flags") & Flag) != 0;
    };
    To.Tracks.push_back({siteOf(Note, What), rowOf(Note, What, Rank, Prefix),
                         Note.number("depth"), Note.number("repeats") != 0,
                         Has(abi::FromPinned), Has(abi::ToPrivate),
                         Has(abi::IsSlice), Has(abi::Continues),
                         Has(abi::JoinsRows), Has(abi::FollowsAtOnce),
                         Has(abi::WasSwapped), Note.text("grid"),
                         Note.text("block"), Note.number("lanes")});
  }
  ProcessesOfRank[Rank] += Numbers.empty() ? 0 : 1;
  return Numbers;
}

} // namespace gangway::profile
