// Uniform blocks, push constants and inputs cannot change, even across a store.
// @count 1 OpLoad %float
// @count 1 OpLoad %int
// @count 1 OpLoad %uint
// @count 1 OpExtInst .* Sqrt
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Settings { float scale; };
layout(push_constant) uniform Push { int bias; };
void main() {
    CELL.x = sqrt(abs(scale)) + bias;
    CELL.y = sqrt(abs(scale)) * bias;
}
