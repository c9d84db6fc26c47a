// @always OpAtomic(IAdd|UMax|Exchange)
// @always OpControlBarrier|OpMemoryBarrier
// @always OpImageWrite
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1, r32ui) uniform uimage2D image;
shared uint highest;
void main() {
    highest = 0;
    barrier();
    atomicMax(highest, CELL.x);
    atomicAdd(CELL.y, 3);
    memoryBarrier();
    barrier();
    imageAtomicExchange(image, ivec2(0), 40);
    imageStore(image, ivec2(1), uvec4(41));
    CELL.z = highest;
}
