/// `gangway-ld`: links, and links again with a joint image if GPU code calls
/// routines in other files.
#include "link/LinkerWrapper.h"
#include "link/CudaObjects.h"
#include "link/ImageReader.h"
#include "link/OtherRelease.h"
#include "link/Process.h"
#include "support/ScratchFile.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace gangway;

namespace {

struct Job {
  Command Link = {""};
  Command DeviceLink;
  std::string Nvcc;
  size_t JointObjectPosition = 0;
  std::string Output = "a.out";
};

Job parseJob(ArrayRef<std::string> Arguments, const char *Self) {
  Job J;
  SmallString<256> DeviceLinker(
      sys::path::parent_path(sys::fs::getMainExecutable(Self, nullptr)));
  sys::path::append(DeviceLinker, "gangway-link");
  J.DeviceLink.emplace_back(DeviceLinker);
  for (StringRef Argument : Arguments) {
    if (Argument.consume_front(RealLinkerFlag)) {
      J.Link.front() = Argument;
      J.JointObjectPosition = J.Link.size();
    } else if (Argument.consume_front(DeviceLinkFlag)) {
      J.DeviceLink.emplace_back(Argument);
    } else if (Argument.consume_front(NvccFlag)) {
      J.Nvcc = Argument;
    } else {
      if (J.Link.back() == "-o")
        J.Output = Argument;
      J.Link.emplace_back(Argument);
    }
  }
  return J;
}

Expected<bool> needsJointImage(StringRef Output) {
  const auto File = MemoryBuffer::getFile(Output, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Output, File.getError());
  Expected<std::vector<Image>> Images = readImages((*File)->getBuffer());
  if (!Images)
    return createFileError(Output, Images.takeError());
  return !selectImagesToJoin(*Images).empty();
}

/// Adds a temporary file to the link's inputs.
Error addObject(Job &J, ScratchFile &Object) {
  if (Error E = Object.create("o"))
    return E;
  J.Link.insert(J.Link.begin() + static_cast<ptrdiff_t>(J.JointObjectPosition),
                Object.path());
  return Error::success();
}

/// The runtime links our kernels with the objects' GPU code. Their own kernels
/// need nvcc's device link.
Expected<int> prepareCudaObjects(Job &J, ScratchFile &Object) {
  const CudaObjects Objects = findCudaObjects(J.Link);
  for (const std::string &Symbol : Objects.EmulatedRoutines)
    J.Link.insert(J.Link.end(), {"--undefined=__gw_cuda_routine",
                                 "--defsym=" + Symbol + "=__gw_cuda_routine"});
  if (Objects.Paths.empty() || Objects.IsDeviceLinked)
    return 0;
  if (Objects.Capabilities.empty())
    return createStringError("the objects from nvcc are for different GPUs; "
                             "compile them with the same -arch");
  if (Error E = addObject(J, Object))
    return E;
  return run(deviceLinkCommand(Objects, J.Nvcc, Object.path()));
}

Expected<int> linkAgain(Job &J) {
  ScratchFile Object;
  if (Error E = addObject(J, Object))
    return E;
  J.DeviceLink.insert(J.DeviceLink.end(),
                      {"-o", Object.path(), "--", J.Output});
  if (Expected<int> Status = run(J.DeviceLink); !Status || *Status != 0)
    return Status;
  return run(J.Link);
}

} // namespace

int main(int Argc, const char **Argv) {
  const ExitOnError Check("gangway-ld: error: ");
  Job J = parseJob(Check(expandResponseFiles({Argv + 1, Argv + Argc})), *Argv);
  if (J.Link.front().empty())
    Check(createStringError("this is a step of 'gwcc -acc'; link with that"));

  Check(refuseOtherReleases(J.Link));

  ScratchFile CudaObject;
  if (const int Status =
          J.Nvcc.empty() ? 0 : Check(prepareCudaObjects(J, CudaObject)))
    return Status;

  // If we fail, Clang removes the output, unless the signal stops it too.
  sys::RemoveFileOnSignal(J.Output);
  const int Status = Check(run(J.Link));
  if (Status != 0 || !sys::fs::is_regular_file(J.Output) ||
      !Check(needsJointImage(J.Output)))
    return Status;
  return Check(linkAgain(J));
}
