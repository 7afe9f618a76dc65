/// Records what the runtime and its MPI layer report.
#include "abi/MpiHook.h"
#include "abi/Release.h"
#include "abi/Watch.h"
#include "acc_prof.h"
#include "tools/profile/collector/Recorder.h"

#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace gangway::profile {
namespace {

/// Another release's runtime describes its work in other layouts.
void requireThisRelease(acc_prof_lookup_func LookUp) {
  const auto Release =
      reinterpret_cast<decltype(&__gw_release)>(LookUp(abi::ReleaseName));
  if (Release && Release() == abi::ThisRelease)
    return;
  std::fprintf(stderr, "gangway profile: error: %s\n",
               abi::askToCompileAgain(program_invocation_name).c_str());
  std::_Exit(1);
}

const char *directiveName(abi::Construct What) {
  constexpr std::array Names = {
      "parallel", "kernels", "serial", "data",     "enter data", "exit data",
      "update",   "wait",    "init",   "shutdown", "set",        "host_data"};
  const auto Index = static_cast<size_t>(What);
  return Index < Names.size() ? Names[Index] : "";
}

const char *directiveName(acc_construct_t What) {
  constexpr std::array Names = {
      "parallel",  "kernels", "loop",    "data", "enter data", "exit data",
      "host_data", "atomic",  "declare", "init", "shutdown",   "set",
      "update",    "routine", "wait",    "",     "serial"};
  return size_t(What) < Names.size() ? Names[What] : "";
}

const char *deviceTypeName(int Type) {
  switch (Type) {
  case acc_device_nvidia:
    return "nvidia";
  case acc_device_multicore:
    return "multicore";
  case acc_device_emulated:
    return "emulated";
  default:
    return "host";
  }
}

Kind kindOf(acc_event_t Start) {
  switch (Start) {
  case acc_ev_compute_construct_start:
    return Kind::Compute;
  case acc_ev_enter_data_start:
    return Kind::EnterData;
  case acc_ev_exit_data_start:
    return Kind::ExitData;
  case acc_ev_update_start:
    return Kind::Update;
  case acc_ev_wait_start:
    return Kind::Wait;
  default:
    return Kind::Init;
  }
}

/// What a construct does unasked is part of its own time.
bool isPartOfAnother(const acc_event_info &Details) {
  return Details.other_event.implicit &&
         Details.event_type > acc_ev_device_init_end;
}

void onStart(acc_prof_info *Info, acc_event_info *Details, acc_api_info *) {
  if (isPartOfAnother(*Details))
    return;
  Recorder &R = Recorder::ofThisThread();
  const TrackKey Key{kindOf(Info->event_type),
                     {Info->src_file, Info->func_name},
                     {Info->line_no},
                     R.depth()};
  const uint32_t Track = R.track(Key, [&](Note &N) {
    N.add("file", Info->src_file)
        .add("function", Info->func_name)
        .add("line", Info->line_no)
        .add("directive", directiveName(Details->other_event.parent_construct));
  });
  R.begin(Track, RuntimeOwner);
}

void onEnd(acc_prof_info *, acc_event_info *Details, acc_api_info *) {
  if (!isPartOfAnother(*Details))
    Recorder::ofThisThread().end(RuntimeOwner);
}

void onError(acc_prof_info *, acc_event_info *Details, acc_api_info *) {
  Note("error").add("text", Details->error_event.error_message);
}

int64_t volumeOf(const uint32_t (&Sizes)[3]) {
  return int64_t{Sizes[0]} * Sizes[1] * Sizes[2];
}

std::string shapeOf(const uint32_t (&Sizes)[3]) {
  std::string Text = std::to_string(Sizes[0]);
  if (Sizes[1] != 1 || Sizes[2] != 1)
    Text += "x" + std::to_string(Sizes[1]);
  return Sizes[2] == 1 ? Text : Text + "x" + std::to_string(Sizes[2]);
}

void describeWork(const abi::Work &W, Note &N) {
  const abi::Peaks &Peaks = *W.DevicePeaks;
  N.add("file", W.Where.File)
      .add("function", W.Where.Function)
      .add("directive", W.Where.File ? directiveName(W.Where.Kind) : "")
      .add("directive_line", W.Where.Line)
      .add("queue", W.Queue)
      .add("flags", W.Flags)
      .add("device_type", deviceTypeName(W.DeviceType))
      .add("device_number", W.DeviceNumber)
      .add("device_name", W.DeviceName)
      .add("peak_lanes", static_cast<int64_t>(Peaks.Lanes))
      .add("peak_bytes", static_cast<int64_t>(Peaks.BytesPerSecond))
      .add("peak_single", static_cast<int64_t>(Peaks.SingleFlops))
      .add("peak_double", static_cast<int64_t>(Peaks.DoubleFlops));
  if (!W.Code) {
    N.add("line", W.Where.Line).add("name", W.Variable);
    return;
  }
  for (size_t Index = 0; Index < W.Joined.size(); ++Index) {
    const abi::Kernel &Other = *W.Joined[Index];
    const std::string Suffix = std::to_string(Index);
    N.add("file" + Suffix, Other.Where.File)
        .add("function" + Suffix, Other.Where.Function)
        .add("line" + Suffix, Other.Where.Line)
        .add("notes" + Suffix, Other.Notes);
  }
  N.add("line", W.Code->Where.Line)
      .add("name", W.Code->Name)
      .add("notes", W.Code->Notes)
      .add("registers", W.Registers)
      .add("grid", shapeOf(W.Grid))
      .add("block", shapeOf(W.Block))
      .add("lanes", volumeOf(W.Grid) * volumeOf(W.Block));
}

void onWork(const abi::Work *W) {
  Recorder &R = Recorder::ofThisThread();
  static_assert(uint32_t(Kind::Download) == uint32_t(abi::WorkKind::Download));
  TrackKey Key{static_cast<Kind>(W->Kind),
               {W->DevicePeaks, W->Where.Function, W->Variable},
               {W->Where.Line}};
  bool Repeats = false;
  if (W->Code) {
    Key.Names[2] = W->Code;
    // Launches of about the same size share a track.
    Key.Numbers[1] = std::bit_width<uint64_t>(volumeOf(W->Grid));
    for (const abi::Kernel *Other : W->Joined)
      Key.Numbers[4] = std::bit_cast<int64_t>((31 * uint64_t(Key.Numbers[4])) +
                                              std::bit_cast<uint64_t>(Other));
  } else {
    Key.Numbers[1] = Repeats = R.isRepeat(Key, W->Host);
  }
  Key.Numbers[2] = W->Queue;
  Key.Numbers[3] = W->Flags;
  const uint32_t Track = R.track(
      Key, [&](Note &N) { describeWork(*W, N.add("repeats", Repeats)); });
  R.add({W->Start, W->End, W->Bytes, static_cast<float>(W->Flops), Track});
}

void onModule(const abi::Module *M) {
  if (M->Source)
    Note("module").add("file", M->Source).add("report", M->Report);
}

void beginMpi(const char *Name) {
  Recorder &R = Recorder::ofThisThread();
  // One call may be made of others.
  const bool IsInner = R.countOpen(MpiOwner) != 0;
  const uint32_t Track =
      R.track({Kind::Mpi, {Name}, {IsInner}, R.depth()},
              [&](Note &N) { N.add("name", Name).add("hidden", IsInner); });
  R.begin(Track, MpiOwner);
}

void endMpi(int64_t Bytes) { Recorder::ofThisThread().end(MpiOwner, Bytes); }

} // namespace
} // namespace gangway::profile

using namespace gangway::profile;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" constinit const gangway::abi::MpiHook __gw_mpi_hook{beginMpi,
                                                               endMpi};

void acc_register_library(acc_prof_reg Register, acc_prof_reg,
                          acc_prof_lookup_func LookUp) {
  const auto Watch = reinterpret_cast<gangway::abi::WatchFunction>(
      LookUp ? LookUp(gangway::abi::WatchName) : nullptr);
  // Another compiler's runtime may not know all of these events.
  if (!isRecording() || !Watch)
    return;
  requireThisRelease(LookUp);
  if (!std::getenv(AloneVariable))
    Register = reinterpret_cast<acc_prof_reg>(LookUp(gangway::abi::FollowName));
  for (const acc_event_t Start :
       {acc_ev_device_init_start, acc_ev_compute_construct_start,
        acc_ev_enter_data_start, acc_ev_exit_data_start, acc_ev_update_start,
        acc_ev_wait_start}) {
    Register(Start, onStart, acc_reg);
    Register(static_cast<acc_event_t>(Start + 1), onEnd, acc_reg);
  }
  Register(acc_ev_error, onError, acc_reg);
  const gangway::abi::Watcher Watcher{onWork, onModule};
  Watch(&Watcher);
}
