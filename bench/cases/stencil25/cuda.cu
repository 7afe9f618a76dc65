// Each thread takes four adjacent points, with wide loads, and marches along z
// with a queue of nine planes in registers. Its neighbours within the plane
// come through the L1 cache, which is as fast as a tile in shared memory.
#include "case.h"
#include "support.cuh"

constexpr int Width = 32, Height = 8, Planes = 63, BlocksEach = 2;

static __device__ float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static __device__ float4 operator*(float4 a, float4 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

static __device__ float4 operator*(float a, float4 b) {
  return float4{a, a, a, a} * b;
}

// `nx` counts groups of four.
static __global__ void __launch_bounds__(Width * Height, BlocksEach)
    step(int nz, int ny, int nx, const float4 *__restrict__ now,
         float4 *__restrict__ before, const float4 *__restrict__ speed) {
  constexpr float Weights[] = {C0, C1, C2, C3, C4};
  const int tx = threadIdx.x, ty = threadIdx.y, plane = ny * nx;
  const int x = blockIdx.x * Width + tx, y = blockIdx.y * Height + ty;
  const int first = RADIUS + blockIdx.z * Planes;
  const int end = min(first + Planes, nz - RADIUS);
  const bool inside = x >= 1 && x < nx - 1 && y >= RADIUS && y < ny - RADIUS;
  int at = first * plane + y * nx + x;

  float4 queue[2 * RADIUS + 1];
#pragma unroll
  for (int d = 1; d <= 2 * RADIUS; ++d)
    queue[d] = now[at + (d - 1 - RADIUS) * plane];
#pragma unroll 1
  for (int z = first; z < end; ++z, at += plane) {
#pragma unroll
    for (int d = 0; d < 2 * RADIUS; ++d)
      queue[d] = queue[d + 1];
    queue[2 * RADIUS] = now[at + RADIUS * plane];
    const float4 old = __ldcs(before + at), factor = __ldcs(speed + at);
    const float4 centre = queue[RADIUS];
    const auto near = [&](int dy, int dx) { return now[at + dy * nx + dx]; };
    const float4 left = near(0, -1), right = near(0, 1);
    const float row[] = {left.x,   left.y,   left.z,   left.w,
                         centre.x, centre.y, centre.z, centre.w,
                         right.x,  right.y,  right.z,  right.w};
    const auto shifted = [&](int d) {
      return float4{row[4 + d], row[5 + d], row[6 + d], row[7 + d]};
    };
    float4 laplacian = Weights[0] * centre;
#pragma unroll
    for (int d = 1; d <= RADIUS; ++d) {
      const float4 ring = shifted(-d) + shifted(d) + near(-d, 0) + near(d, 0) +
                          queue[RADIUS - d] + queue[RADIUS + d];
      laplacian = laplacian + Weights[d] * ring;
    }
    if (inside)
      __stcs(before + at, 2 * centre + -1 * old + factor * laplacian);
  }
}

void run(int nz, int ny, int nx, float *now, float *before,
         const float *speed) {
  requireMultiple(nx, 4 * Width);
  requireMultiple(ny, Height);
  const int size = nz * ny * nx;
  float *fields[] = {upload(now, size), upload(before, size)};
  const float *dspeed = upload(speed, size);
  const dim3 grid(nx / 4 / Width, ny / Height,
                  blocksFor(nz - 2 * RADIUS, Planes));
  for (int time = 0; bench_repeat(); time++) {
    step<<<grid, dim3(Width, Height)>>>(
        nz, ny, nx / 4, (const float4 *)fields[time % 2],
        (float4 *)fields[1 - time % 2], (const float4 *)dspeed);
    await();
  }
  download(now, fields[0], size);
  download(before, fields[1], size);
}
