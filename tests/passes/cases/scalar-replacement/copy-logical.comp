// The buffer's struct has another type than the local's.
// @env vulkan1.2
// @removes OpVariable %_ptr_Function_Item.*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Item { uint n; uint rest[2]; };
layout(binding = 1) buffer Items { Item source; Item items[32]; };
void main() {
    Item item = source;
    item.rest[1] += CELL.x;
    if (gl_GlobalInvocationID.x < 32) items[gl_GlobalInvocationID.x] = item;
}
