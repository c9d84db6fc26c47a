// As the inputs of a patch are gathered. The third member is no copy, and is not read.
// @passes default
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uvec4 places[3]; uint kinds[3]; };
struct Point { uvec4 place; uint kind; };
struct Marked { uint kind; uvec4 place; uint mark; };
void main() {
    Point points[3] = Point[](Point(places[0], kinds[0]), Point(places[1], kinds[1]),
                              Point(places[2], kinds[2]));
    Marked marked[3] = Marked[](Marked(kinds[0], places[0], 1), Marked(kinds[1], places[1], 2),
                                Marked(kinds[2], places[2], 4));
    Point point = points[CELL.x % 3];
    CELL = point.place * point.kind + marked[CELL.y % 3].place.z + marked[CELL.z % 3].kind;
}
