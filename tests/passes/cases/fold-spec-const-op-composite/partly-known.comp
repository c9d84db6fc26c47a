// A composite stays open while any part is, but what is known decides what it can.
// @set 0=4
// @set 2=0
// @spec 1=2
// @spec 3=1
// @always OpSpecConstantComposite %v3uint|SpecId (1|3)|BuiltIn WorkgroupSize
// @forbid SpecId (0|2)|LogicalAnd|LogicalOr|Select|CompositeExtract %gl_WorkGroupSize 0
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
layout(constant_id = 2) const bool KNOWN = true;
layout(constant_id = 3) const bool OPEN = false;
const bool NEVER = OPEN && KNOWN;
const bool AS_OPEN = KNOWN || OPEN;
const uint CHOSEN = KNOWN ? 50 : gl_WorkGroupSize.y;
void main() {
    uint at = gl_LocalInvocationIndex;
    if (NEVER) data[at].x = 100;
    if (AS_OPEN) data[at].y = 200;
    data[at].zw = uvec2(gl_WorkGroupSize.x + 20, CHOSEN);
}
