// @removes OpName .* "(main|twice.*|local)"
// @removes OpSourceExtension
// @keeps OpName .* "(Data|Item|Push|push|SCALE|hidden|tile|gl_GlobalInvocationID)"
// @keeps OpMemberName
// @keeps OpSource GLSL
// @keeps OpEntryPoint GLCompute .* "main"
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint SCALE = 3;
struct Item { uint n, unused; };
layout(binding = 0) buffer Data { Item items[]; };
layout(push_constant) uniform Push { uint unread; } push;
uint hidden;
shared uint tile;
uint twice(uint x) { return 2 * x; }
void main() {
    uint local = items[gl_GlobalInvocationID.x].n;
    tile = hidden = twice(local);
    items[gl_GlobalInvocationID.x].n = tile + hidden * SCALE;
}
