// @passes default
// @set 0=8
// @flag freeze
// @forbid OpSpecConstant[A-Za-z]*
// @always BuiltIn WorkgroupSize
// @check %gl_WorkGroupSize = OpConstantComposite %v3uint %uint_8 %uint_2 %uint_1
#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_LocalInvocationIndex] = gl_WorkGroupSize.x * 100; }
