#include "runtime/devices/nvidia/Copies.h"

namespace gangway::runtime {

cuda::Result queueBytes(cuda::Stream Stream, Direction Way, Address OnDevice,
                        Range Host) {
  void *OnHost = toPointer(Host.Begin);
  return Way == Direction::Upload
             ? cuda::Api.CopyToDevice(OnDevice, OnHost, Host.size(), Stream)
             : cuda::Api.CopyToHost(OnHost, OnDevice, Host.size(), Stream);
}

bool queueBox(cuda::Stream Stream, Direction Way, Address OnDevice,
              Address OnHost, const Box &Shape, unsigned HostType) {
  const Box HostShape = Shape.onHost();
  const auto HeightOf = [](const Box &B) {
    return B.Planes > 1 ? B.PlanePitch / B.RowPitch : B.Rows;
  };
  const cuda::Copy3D::Side HostSide{.MemoryType = HostType,
                                    .Host = toPointer(OnHost),
                                    .Device = OnHost,
                                    .Pitch = HostShape.RowPitch,
                                    .Height = HeightOf(HostShape)};
  const cuda::Copy3D::Side DeviceSide{.MemoryType = cuda::DeviceMemory,
                                      .Device = OnDevice,
                                      .Pitch = Shape.RowPitch,
                                      .Height = HeightOf(Shape)};
  const bool IsUpload = Way == Direction::Upload;
  const cuda::Copy3D Copy{IsUpload ? HostSide : DeviceSide,
                          IsUpload ? DeviceSide : HostSide, Shape.Width,
                          Shape.Rows, Shape.Planes};
  const cuda::Result Code = cuda::Api.CopyBox(&Copy, Stream);
  if (Code == cuda::InvalidValue)
    return false;
  cuda::check(Code, actionOf(Way));
  return true;
}

} // namespace gangway::runtime
