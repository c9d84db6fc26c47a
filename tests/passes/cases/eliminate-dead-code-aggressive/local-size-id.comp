// Only the execution mode uses the constant 24.
// @env vulkan1.3
// @always OpExecutionModeId .* LocalSizeId %uint_24
#version 450
layout(local_size_x = 24) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_LocalInvocationIndex] = 50; }
