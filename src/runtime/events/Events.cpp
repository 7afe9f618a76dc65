#include "runtime/events/Events.h"

#include "runtime/Context.h"
#include "runtime/Errors.h"
#include "runtime/Process.h"
#include "runtime/events/Notify.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace gangway::runtime {
namespace {

constexpr int OpenAccVersion = 202506;

acc_construct_t parentOf(const abi::Site &Where) {
  // In the order of `abi::Construct`.
  constexpr std::array Constructs = {
      acc_construct_parallel,   acc_construct_kernels,
      acc_construct_serial,     acc_construct_data,
      acc_construct_enter_data, acc_construct_exit_data,
      acc_construct_update,     acc_construct_wait,
      acc_construct_init,       acc_construct_shutdown,
      acc_construct_set,        acc_construct_host_data};
  if (Where.File)
    return Constructs[static_cast<size_t>(Where.Kind)];
  return Where.Function && std::strcmp(Where.Function, "declare") == 0
             ? acc_construct_declare
             : acc_construct_runtime_api;
}

/// Says where and when work begins.
void place(abi::Work &W, Device &Dev, const Region &R, const Queue &In) {
  if (!Dev.Info)
    Dev.Info = &describeDevice({Dev.type(), Dev.number()});
  const DeviceInfo &Info = *Dev.Info;
  W.Where = R.Where;
  W.DeviceType = Dev.type();
  W.DeviceNumber = Dev.number();
  W.DeviceName = Info.Name.c_str();
  W.DevicePeaks = &Info.Peaks;
  W.Queue = In.Id;
  W.Queued = W.Start = W.End = abi::now();
}

} // namespace

Event::Event(const abi::Site &Where, acc_device_t Type, int Number) {
  Common.valid_bytes = sizeof Common;
  Common.version = OpenAccVersion;
  Common.device_type = Type;
  Common.device_number = Number;
  Common.thread_id = static_cast<int>(threadNumber());
  Common.async = Common.async_queue = acc_async_sync;
  Common.src_file = Where.File;
  Common.func_name = Where.Function;
  Common.line_no = static_cast<int>(Where.Line);
  std::memset(&Details, 0, sizeof Details);
  Details.other_event.valid_bytes = sizeof Details.other_event;
  Details.other_event.parent_construct = parentOf(Where);
  Api.valid_bytes = sizeof Api;
  Api.device_type = Type;
  Api.device_api =
      Type == acc_device_nvidia ? acc_device_api_cuda : acc_device_api_none;
}

Event::Event(const Device &Dev, const Region &R)
    : Event(R.Where, Dev.type(), Dev.number()) {
  Common.async = R.Async;
  Common.async_queue = R.Work->Id;
  Dev.describeHandles(*R.Work, Api);
}

void Event::describeData(const char *Name, Address Host, Address OnDevice,
                         uint64_t Bytes) {
  acc_data_event_info &Data = Details.data_event;
  Data.valid_bytes = sizeof Data;
  Data.var_name = Name;
  Data.bytes = Bytes;
  Data.host_ptr = toPointer(Host);
  Data.device_ptr = toPointer(OnDevice);
}

void Event::signal(acc_event_t What) {
  if (!hasCallback(What))
    return;
  Common.event_type = Details.event_type = What;
  runCallbacks(Common, Details, Api);
}

void Span::begin(acc_event_t Start, const Event &E) {
  End = static_cast<acc_event_t>(Start + 1);
  Open.emplace(E).signal(Start);
}

void Span::begin(acc_event_t Start, const Device &Dev, const Region &R,
                 bool IsImplicit) {
  Event E(Dev, R);
  E.Details.other_event.implicit = IsImplicit;
  begin(Start, E);
}

WaitSpan::WaitSpan(const Device &Dev, const Region &R, const int64_t *Awaited) {
  if (!hasTools())
    return;
  Event E(Dev, R);
  E.Common.async = Awaited ? *Awaited : acc_async_noval;
  begin(acc_ev_wait_start, E);
}

WorkSpan::WorkSpan(Device &Dev, const Region &R, const Cargo &Load) : Dev(Dev) {
  if (Dev.sharesMemory())
    return;
  if (!Load.Side)
    notifyTransfer(Dev, R.Where, Load.Way, Load.Name, Load.Bytes);
  if (!hasTools())
    return;
  const bool IsUpload = Load.Way == Direction::Upload;
  Event E(Dev, R);
  E.describeData(Load.Name, Load.Host, Load.OnDevice, Load.Bytes);
  E.Details.data_event.implicit = R.IsImplicit;
  begin(IsUpload ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start,
        E);
  if (!hasWatcher())
    return;
  Work.emplace();
  Work->Kind = IsUpload ? abi::WorkKind::Upload : abi::WorkKind::Download;
  Work->Flags = Load.Flags;
  Work->Bytes = Load.Bytes;
  Work->Variable = Load.Name;
  Work->Host = toPointer(Load.Host);
  Queue &In = Load.Side ? *Load.Side : *R.Work;
  Timed = Load.BypassesQueue ? nullptr : &In;
  startTiming(R, In);
}

WorkSpan::WorkSpan(Device &Dev, const LaunchRequest &Request,
                   const Extent &Grid, const Extent &Block, uint32_t Registers,
                   bool IsSpecialized, std::unique_ptr<abi::Work> *Later)
    : Dev(Dev) {
  const abi::Kernel &K = Request.Kernel;
  notifyLaunch(Dev, K, Grid, Block, IsSpecialized);
  if (!hasTools())
    return;
  std::ranges::copy(Grid, Gangs.begin());
  Event E(Dev, Request.From);
  E.Common.line_no = static_cast<int>(K.Where.Line);
  acc_launch_event_info &Launch = E.Details.launch_event;
  Launch.valid_bytes = sizeof Launch;
  Launch.kernel_name = K.Name;
  Launch.num_gangs = volume(Grid);
  Launch.num_workers = Block[1] * Block[2];
  Launch.vector_length = Block[0];
  Launch.num_gangs_per_dim = Gangs.data();
  begin(acc_ev_enqueue_launch_start, E);
  if (!hasWatcher())
    return;
  Work.emplace();
  Work->Code = &K;
  Work->Bytes = Request.Shape.Bytes;
  Work->Flops = Request.Shape.Flops;
  if (Request.NumGangs != 0) {
    const double Share = double(Request.NumGangs) /
                         double(Request.Shape.Grid[Request.Effects->Axis]);
    Work->Bytes = std::llround(Share * double(Work->Bytes));
    Work->Flops = std::llround(Share * double(Work->Flops));
    Work->Flags = abi::IsSlice | (Request.FirstGang ? abi::Continues : 0U);
  } else if (const Queue &Q = *Request.From.Work;
             Request.From.IsSync && Q.Seen < Q.AfterTimedKernel) {
    Work->Flags = abi::FollowsAtOnce;
  }
  Work->Registers = Registers;
  std::ranges::copy(Grid, Work->Grid);
  std::ranges::copy(Block, Work->Block);
  if (Later) {
    place(*Work, Dev, Request.From, *Request.From.Work);
    *Later = std::make_unique<abi::Work>(*std::exchange(Work, std::nullopt));
    return;
  }
  Timed = Dev.sharesMemory() ? nullptr : Request.From.Work;
  startTiming(Request.From, *Request.From.Work);
}

void WorkSpan::startTiming(const Region &R, const Queue &In) {
  place(*Work, Dev, R, In);
  if (Timed)
    Dev.startTiming(*Timed, *Work);
}

WorkSpan::~WorkSpan() {
  if (Timed) {
    Dev.stopTiming(*Timed, *Work);
    if (Work->Code)
      Timed->AfterTimedKernel = Timed->Submitted;
  } else if (Work) {
    Work->End = abi::now();
    reportWork(*Work);
  }
}

void signalSwap(Device &Dev, const LaunchRequest &Request) {
  notifySwap(Dev, Request.Kernel.Where);
  if (!hasWatcher())
    return;
  abi::Work Spared;
  Spared.Flags = abi::WasSwapped;
  Spared.Code = &Request.Kernel;
  place(Spared, Dev, Request.From, *Request.From.Work);
  reportWork(Spared);
}

void signalData(acc_event_t What, const Device &Dev, const Region &R,
                const char *Name, Address Host, Address OnDevice,
                uint64_t Bytes) {
  if (!hasCallback(What))
    return;
  Event E(Dev, R);
  E.describeData(Name, Host, OnDevice, Bytes);
  E.Details.data_event.implicit = R.IsImplicit;
  E.signal(What);
}

void signalCompute(acc_event_t What, const Device &Dev, Region &R) {
  Event E(Dev, R);
  E.Details.other_event.tool_info = R.ToolInfo;
  E.signal(What);
  R.ToolInfo = E.Details.other_event.tool_info;
}

void signalError(const abi::Site *Where, acc_error_t Code,
                 const char *Message) {
  Event E(Where ? *Where : routineSite(nullptr), acc_device_none, 0);
  acc_error_event_info &Error = E.Details.error_event;
  Error.valid_bytes = sizeof Error;
  Error.error_code = Code;
  Error.error_message = Message;
  E.signal(acc_ev_error);
}

void signalExit() {
  if (!hasTools())
    return;
  Event E(routineSite(nullptr), acc_device_none, 0);
  E.Details.other_event.implicit = 1;
  E.signal(acc_ev_runtime_shutdown);
  dismissTools();
}

} // namespace gangway::runtime
