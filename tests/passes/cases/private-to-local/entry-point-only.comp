// The variables also leave the entry point's list, which names every global from SPIR-V 1.4 on.
// @env vulkan1.2
// @removes OpVariable .* Private
// @removes OpAccessChain %_ptr_Private.*
// @removes OpEntryPoint .* %total
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Pair { uint first; uint rest[4]; };
Pair pair;
uint total;
void main() {
    total = 1;
    for (uint k = 0; k < 4; k++) pair.rest[k] = total += CELL.x;
    CELL.z = pair.rest[CELL.y & 3];
}
