#include "tools/profile/file/ProfileFile.h"

#include "llvm/Support/FileSystem.h"

#include <cstring>

using namespace llvm;

namespace gangway::profile {
namespace {

constexpr uint32_t ProfileVersion = 1;
/// Over thirty years.
constexpr Number LatestTime = Number{1} << 60;

/// Little-endian, as are the events.
struct FileHeader {
  std::array<char, 8> Magic = {'G', 'W', 'P', 'R', 'O', 'F', '\r', '\n'};
  uint32_t Version = ProfileVersion;
  uint32_t Reserved = 0;
  uint64_t Events = 0;
  uint64_t JsonBytes = 0;
};

// The keys of each struct. `Do` reads or writes one.
// clang-format off
void eachField(Rank &R, auto Do) {
  Do("id", R.Id); Do("start", R.Start); Do("end", R.End); Do("ending", R.Ending);
}
void eachField(Device &D, auto Do) {
  Do("type", D.Type); Do("name", D.Name); Do("lanes", D.Lanes);
  Do("bytes_per_second", D.BytesPerSecond);
  Do("single_flops", D.SingleFlops); Do("double_flops", D.DoubleFlops);
}
void eachField(Row &R, auto Do) {
  Do("rank", R.Rank); Do("name", R.Name); Do("unit", R.Unit);
  Do("async", R.IsAsync);
}
void placeFields(Place &P, auto Do) {
  Do("file", P.File); Do("function", P.Function); Do("line", P.Line);
}
void eachField(Place &P, auto Do) { placeFields(P, Do); }
void eachField(SerialLoop &L, auto Do) {
  Do("line", L.Line); Do("why", L.Why); Do("clauses", L.Clauses);
  Do("host", L.IsOnHost); Do("outer", L.Outer);
}
void eachField(Site &S, auto Do) {
  placeFields(S, Do);
  Do("kind", S.What); Do("name", S.Name); Do("directive", S.Directive);
  Do("directive_line", S.DirectiveLine); Do("device", S.Device);
  Do("registers", S.Registers); Do("schedule", S.Schedule);
  Do("double", S.IsDouble); Do("reduces", S.Reduces); Do("serial", S.Serial);
  Do("strided_line", S.StridedLine); Do("better_line", S.BetterLine);
  Do("better_movable", S.IsBetterMovable); Do("fused", S.Fused);
}
void eachField(Track &T, auto Do) {
  Do("site", T.Site); Do("row", T.Row); Do("depth", T.Depth);
  Do("repeats", T.Repeats); Do("pinned", T.IsPinned); Do("private", T.IsPrivate);
  Do("slice", T.IsSlice); Do("continues", T.Continues);
  Do("joins_rows", T.JoinsRows); Do("follows_at_once", T.FollowsAtOnce);
  Do("swapped", T.WasSwapped);
  Do("grid", T.Grid); Do("block", T.Block); Do("lanes", T.Lanes);
}
void eachField(Frame &F, auto Do) {
  placeFields(F, Do); Do("library", F.IsLibrary); Do("loops", F.Loops);
}
void eachField(Stack &S, auto Do) { Do("frames", S.Frames); Do("time", S.Time); }
void eachField(Remark &R, auto Do) { placeFields(R, Do); Do("text", R.Text); }
void eachField(Source &S, auto Do) { Do("file", S.File); Do("text", S.Text); }
void eachField(Profile &P, auto Do) {
  Do("command", P.Command); Do("fortran", P.IsFortran);
  Do("problems", P.Problems); Do("ranks", P.Ranks); Do("devices", P.Devices);
  Do("rows", P.Rows); Do("sites", P.Sites); Do("tracks", P.Tracks);
  Do("frames", P.Frames); Do("stacks", P.Stacks); Do("remarks", P.Remarks);
  Do("sources", P.Sources);
}
// clang-format on

template <typename T> void encode(json::OStream &Out, T &Value) {
  if constexpr (std::is_same_v<T, std::string>) {
    Out.value(asUtf8(Value));
  } else if constexpr (std::is_same_v<T, Kind>) {
    Out.value(static_cast<Number>(Value));
  } else if constexpr (std::is_integral_v<T>) {
    Out.value(Value);
  } else if constexpr (std::ranges::range<T>) {
    Out.array([&] {
      for (auto &Element : Value)
        encode(Out, Element);
    });
  } else {
    Out.object([&] {
      eachField(Value, [&](StringRef Key, auto &Field) {
        Out.attributeBegin(Key);
        encode(Out, Field);
        Out.attributeEnd();
      });
    });
  }
}

/// A key that is missing keeps its default.
template <typename T> bool decode(const json::Value &From, T &Value) {
  if constexpr (std::is_same_v<T, Kind>) {
    const Number Which = From.getAsInteger().value_or(None);
    Value = static_cast<Kind>(Which);
    return Which >= 0 && Which <= static_cast<Number>(Kind::Last);
  } else if constexpr (std::is_same_v<T, std::string> ||
                       std::is_integral_v<T>) {
    json::Path::Root Unused;
    return fromJSON(From, Value, Unused);
  } else if constexpr (std::ranges::range<T>) {
    const json::Array *List = From.getAsArray();
    return List && all_of(*List, [&](const json::Value &Element) {
             return decode(Element, Value.emplace_back());
           });
  } else {
    const json::Object *Fields = From.getAsObject();
    bool IsValid = Fields != nullptr;
    eachField(Value, [&](StringRef Key, auto &Field) {
      if (const json::Value *Found = IsValid ? Fields->get(Key) : nullptr)
        IsValid = decode(*Found, Field);
    });
    return IsValid;
  }
}

bool isIndex(Number Index, const auto &List) {
  return Index >= 0 && size_t(Index) < List.size();
}

bool isSpan(Number Start, Number End) {
  return 0 <= Start && Start <= End && End < LatestTime;
}

bool isConsistent(const Profile &P) {
  constexpr Number MostDepth = 1 << 16;
  const auto IsFrame = [&](Number Index) { return isIndex(Index, P.Frames); };
  return !P.Ranks.empty() && all_of(P.Ranks, [](const Rank &R) {
    return isSpan(R.Start, R.End);
  }) && all_of(P.Rows, [&](const Row &R) {
    return isIndex(R.Rank, P.Ranks);
  }) && all_of(P.Sites, [&](const Site &S) {
    return isOnDevice(S.What) ? isIndex(S.Device, P.Devices) : S.Device == None;
  }) && all_of(P.Tracks, [&](const Track &T) {
    return isIndex(T.Site, P.Sites) && isIndex(T.Row, P.Rows) && T.Depth >= 0 &&
           T.Depth < MostDepth;
  }) && all_of(P.Stacks, [&](const Stack &S) {
    return !S.Frames.empty() && all_of(S.Frames, IsFrame) && isSpan(0, S.Time);
  });
}

Error badProfile(const std::string &Path, const Twine &Problem) {
  return createStringError("'" + Path + "' " + Problem);
}

} // namespace

ProfileWriter::ProfileWriter(raw_fd_ostream &Out) : Out(Out) {
  Out.write_zeros(sizeof(FileHeader));
}

void ProfileWriter::add(const Event &E) {
  Out.write(reinterpret_cast<const char *>(&E), sizeof E);
  ++Events;
}

void ProfileWriter::finish(Profile &P) {
  const uint64_t JsonStart = Out.tell();
  {
    json::OStream Json(Out);
    encode(Json, P);
  }
  const FileHeader Header{.Events = Events,
                          .JsonBytes = Out.tell() - JsonStart};
  Out.pwrite(reinterpret_cast<const char *>(&Header), sizeof Header, 0);
}

Expected<ProfileReader> ProfileReader::open(const std::string &Path) {
  ProfileReader R;
  R.Path = Path;
  R.In.open(Path, std::ios::binary);
  if (!R.In)
    return cannot("read", Path, errnoAsErrorCode());
  FileHeader Header{.Magic = {}};
  R.In.read(reinterpret_cast<char *>(&Header), sizeof Header);
  uint64_t Left = 0;
  if (Header.Magic != FileHeader().Magic || sys::fs::file_size(Path, Left))
    return badProfile(Path, "is not a profile; 'gangway profile' makes one");
  if (R.In && Header.Version > ProfileVersion)
    return badProfile(Path, "is a profile of version " + Twine(Header.Version) +
                                ", so it needs a newer Gangway");
  Left -= sizeof Header;
  if (!R.In || Header.Events > Left / sizeof(Event) ||
      Header.JsonBytes > Left - (Header.Events * sizeof(Event)))
    return badProfile(Path, "is cut short; copy it again");
  R.Events = Header.Events;
  std::string Text(Header.JsonBytes, '\0');
  R.In.seekg(std::streamoff(R.Events * sizeof(Event)), std::ios::cur);
  R.In.read(Text.data(), std::streamsize(Text.size()));
  const std::optional<json::Value> Json = parseJson(Text);
  if (!Json || !decode(*Json, R.Contents) || !isConsistent(R.Contents))
    return badProfile(Path, "is damaged");
  return R;
}

Error ProfileReader::forEachEvent(function_ref<void(const Event &)> Visit) {
  constexpr uint64_t EventsAtOnce = 4096;
  std::vector<Event> Block;
  In.seekg(sizeof(FileHeader));
  for (uint64_t Left = Events; Left != 0; Left -= Block.size()) {
    Block.resize(std::min(Left, EventsAtOnce));
    In.read(reinterpret_cast<char *>(Block.data()),
            std::streamsize(Block.size() * sizeof(Event)));
    for (const Event &E : Block) {
      if (!In || !isIndex(E.Track, Contents.Tracks) ||
          !isSpan(E.Start, E.End) || !std::isfinite(E.Flops))
        return badProfile(Path, "is damaged");
      Visit(E);
    }
  }
  return Error::success();
}

} // namespace gangway::profile
