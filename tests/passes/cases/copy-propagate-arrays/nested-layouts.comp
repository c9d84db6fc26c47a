// Structs within arrays have other types in the buffer, and one of them is read whole.
// @env vulkan1.0
// @passes default
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Light { uvec4 color; uvec4 taps[2]; };
layout(binding = 1) uniform Lights { Light lights[2][2]; };
void main() {
    Light copy[2][2] = lights;
    Light one = copy[CELL.x & 1][CELL.y & 1];
    CELL.z = one.color.y + one.taps[1].x * 8 + copy[1][CELL.w & 1].taps[CELL.x & 1].z * 64;
}
