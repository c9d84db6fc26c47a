// Unrolled whole, this would have 1,024 products. The loops that stay keep their mark.
// @passes default
// @count <=32 OpIMul %uint [^ ]+ %uint_7
// @check OpLoopMerge .* Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    [[unroll]] for (uint k = 0; k < 32; k++)
        [[unroll]] for (uint y = 0; y < 4; y++)
            [[unroll]] for (uint x = 0; x < 8; x++)
                sum += (CELL.x ^ (k + y + x)) * 7;
    CELL.z = sum;
}
