// The built-in has no uses, yet sets the size of the group.
// @spec 0=16
// @always BuiltIn WorkgroupSize
// @always OpSpecConstantComposite
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_LocalInvocationIndex] = 50; }
