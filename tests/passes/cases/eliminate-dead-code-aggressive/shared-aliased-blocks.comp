// One block is only written and the other only read, but they are the same memory.
// @env vulkan1.2
// @norun the device lacks explicit layouts
// @always OpStore
#version 450
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float result; };
shared Words { uint word; };
shared Floats { float number; };
void main() { word = 0x3f800000; barrier(); result = number; }
