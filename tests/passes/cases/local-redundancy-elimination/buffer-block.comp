// In SPIR-V 1.0 a storage buffer is Uniform plus BufferBlock, here inside a descriptor array.
// @env vulkan1.0
// @keeps OpLoad %uint
#version 450
layout(binding = 0) buffer Data { uint n, before, after; } buffers[2];
void main() {
    buffers[1].before = buffers[1].n;
    buffers[1].n = 40;
    buffers[1].after = buffers[1].n;
}
