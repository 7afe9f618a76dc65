// The other bodies pass through shared memory a tile at a time. A thread keeps
// a few bodies in registers, and shares their sums with a few of its
// neighbours, so that there are threads enough to fill the GPU.
#include "case.h"
#include "support.cuh"

constexpr int Threads = 256, Bodies = 2, Lanes = 16, Tile = 1024, Unroll = 4;
constexpr int BlockBodies = Threads / Lanes * Bodies;

struct Vectors {
  float *x, *y, *z;
};

static __device__ float sumLanes(float value) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0u, value, distance, Lanes);
  return value;
}

static __global__ void __launch_bounds__(Threads)
    accelerate(int n, float dt, const float *__restrict__ mass, Vectors place,
               Vectors speed) {
  __shared__ float4 tile[Tile];
  const int lane = threadIdx.x % Lanes;
  const int first = blockIdx.x * BlockBodies + threadIdx.x / Lanes * Bodies;
  float3 own[Bodies], sum[Bodies] = {};
#pragma unroll
  for (int b = 0; b < Bodies; ++b)
    own[b] = {place.x[first + b], place.y[first + b], place.z[first + b]};

  for (int start = 0; start < n; start += Tile) {
    __syncthreads();
    for (int j = start + threadIdx.x; j < start + Tile; j += Threads)
      tile[j - start] = {place.x[j], place.y[j], place.z[j], mass[j]};
    __syncthreads();
#pragma unroll Unroll
    for (int j = 0; j < Tile; j += Lanes) {
      const float4 other = tile[j + lane];
#pragma unroll
      for (int b = 0; b < Bodies; ++b) {
        const float dx = other.x - own[b].x, dy = other.y - own[b].y,
                    dz = other.z - own[b].z;
        const float inverse =
            1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        const float pull = other.w * inverse * inverse * inverse;
        sum[b].x += pull * dx;
        sum[b].y += pull * dy;
        sum[b].z += pull * dz;
      }
    }
  }
#pragma unroll
  for (int b = 0; b < Bodies; ++b) {
    const float3 total = {sumLanes(sum[b].x), sumLanes(sum[b].y),
                          sumLanes(sum[b].z)};
    if (lane == 0) {
      speed.x[first + b] += dt * total.x;
      speed.y[first + b] += dt * total.y;
      speed.z[first + b] += dt * total.z;
    }
  }
}

static __global__ void move(float dt, Vectors place, Vectors speed) {
  const int i = blockIdx.x * Threads + threadIdx.x;
  const float3 moved = {place.x[i] + dt * speed.x[i],
                        place.y[i] + dt * speed.y[i],
                        place.z[i] + dt * speed.z[i]};
  place.x[i] = moved.x;
  place.y[i] = moved.y;
  place.z[i] = moved.z;
}

void run(int n, float dt, const float *mass, float *x, float *y, float *z,
         float *vx, float *vy, float *vz) {
  requireMultiple(n, Tile);
  const float *dmass = upload(mass, n);
  const Vectors place = {upload(x, n), upload(y, n), upload(z, n)};
  const Vectors speed = {upload(vx, n), upload(vy, n), upload(vz, n)};
  while (bench_repeat()) {
    accelerate<<<n / BlockBodies, Threads>>>(n, dt, dmass, place, speed);
    await();
    move<<<n / Threads, Threads>>>(dt, place, speed);
    await();
  }
  download(x, place.x, n);
  download(y, place.y, n);
  download(z, place.z, n);
  download(vx, speed.x, n);
  download(vy, speed.y, n);
  download(vz, speed.z, n);
}
