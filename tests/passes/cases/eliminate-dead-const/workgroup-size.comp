// The built-in has no use, and still sets the size.
// @always BuiltIn WorkgroupSize
// @spec 0=8
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_LocalInvocationIndex] = 100; }
