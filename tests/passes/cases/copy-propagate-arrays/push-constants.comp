// An index into push constants must be the same in every invocation, so only `fixed_` goes.
// @env vulkan1.2
// @removes %fixed_ = OpVariable
// @always %varying_ = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(push_constant) uniform Table { uint table[4]; };
void main() {
    uint varying_[4] = table, fixed_[4] = table;
    CELL.z = varying_[CELL.x & 3] + fixed_[1];
}
