// The demand for a lane passes through max, but not through normalize, which mixes lanes.
// @passes ssa-rewrite,vector-dce,eliminate-dead-code-aggressive
// @count 0 OpExtInst .* Floor .*
// @keeps OpExtInst .* Ceil .*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    vec4 cell = CELL;
    CELL.x = max(vec2(cell.x, floor(cell.y)), cell.zw).x + normalize(vec2(cell.x, ceil(cell.y))).x;
}
