// @env vulkan1.3
// @check LocalSizeId %uint_7 %uint_5
#version 450
layout(local_size_x = 7, local_size_y = 5) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_LocalInvocationIndex] = 100; }
