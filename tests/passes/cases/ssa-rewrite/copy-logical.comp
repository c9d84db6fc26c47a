// A laid-out struct and its plain twin are different types.
// @env vulkan1.2
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
struct Item { uint key; uvec2 pair; };
layout(binding = 0) buffer Data { Item items[]; };
void main() {
    Item item = items[gl_GlobalInvocationID.x];
    item.pair.x += item.key + 1;
    items[gl_GlobalInvocationID.x] = item;
}
