// The arms share the pointer to a fixed member, but neither its load nor a pointer with an index.
// @passes default
// @count 3 OpAccessChain %_ptr_PushConstant_uint
// @count 4 OpLoad %uint %[0-9]+
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[4]; uvec2 choice; };
layout(push_constant) uniform Push { uint scale, table[2]; };
void main() {
    uvec2 c = choice;
    uint k = c.x & 1;
    if (c.y > 3) data[0] = scale + table[k];
    else data[1] = scale * table[k];
}
