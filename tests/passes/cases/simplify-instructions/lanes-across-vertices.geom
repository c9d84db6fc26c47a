// A vertex is emitted between the lanes.
// @passes default
// @norun it has no output that the tests can read
// @always OpStore
#version 450
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out vec2 place;
void main() {
    place.x = 1;
    EmitVertex();
    place.y = 2;
    EmitVertex();
}
