// Some constants are used only by an array type, an OpSpecConstantOp or an image operand.
// @spec 0=5
// @always OpSpecConstantOp
// @always Lod.ConstOffset
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const int BASE = 2;
layout(binding = 1) uniform sampler2D image;
void main() {
    vec4 list[BASE * 3 + 11];
    list[2] = CELL;
    list[int(CELL.x) & 1] = textureLodOffset(image, CELL.zw, 0.0, ivec2(-3, 6));
    CELL = list[int(CELL.x) & 1] + list[2];
}
