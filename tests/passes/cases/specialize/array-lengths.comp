// A frozen length lets the local array dissolve, and leaves the declared layout alone.
// @passes default
// @set 0=2
// @forbid OpSpecConstant[A-Za-z]*
// @removes %local = OpVariable
// @always Offset (0|32)|ArrayStride 4
// @check OpTypeArray %uint %u?int_3
#version 450
layout(constant_id = 0) const int COUNT = 8;
layout(binding = 0) buffer Data { uint values[COUNT]; uint after; };
shared uint spare[COUNT + 1];
void main() {
    uint local[COUNT * 2];
    local[0] = values[0];
    local[COUNT + 1] = values[COUNT - 1];
    spare[local[0] % 3] = local[COUNT + 1];
    if (gl_WorkGroupID.x == 0) after = spare[values[0] % 3] + 10 * spare.length();
}
