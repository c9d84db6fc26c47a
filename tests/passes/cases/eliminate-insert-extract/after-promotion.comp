// What promotion leaves of a struct's stores and loads folds away.
// @passes ssa-rewrite,eliminate-insert-extract
// @count 0 OpCompositeExtract
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Pair { uint first; uvec2 second; };
void main() {
    Pair pair;
    pair.first = CELL.x;
    pair.second = uvec2(CELL.y, 5);
    pair.second.y = 6;
    CELL.z = pair.first * 100 + pair.second.x * 10 + pair.second.y;
}
