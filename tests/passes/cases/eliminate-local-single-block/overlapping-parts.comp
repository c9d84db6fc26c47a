// A store to another element, to a part or to the whole may hit what was stored before.
// @keeps OpStore .* %uint_(5|10)
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint j = CELL.x & 1, k = CELL.y & 1, sum;
    uvec2 table[2] = uvec2[2](uvec2(1, 2), uvec2(3, 4));
    table[j].x = 5;
    table[k].x = 6;
    sum = table[j].x;
    table[j] = uvec2(7, 8);
    table[k].y = 9;
    uvec2 pair = table[j];
    table[j].x = 10;
    uvec2 copy[2] = table;
    table[j].x = 11;
    CELL.z = sum + 16 * pair.y + 256 * copy[k].x + 4096 * table[k].x;
}
