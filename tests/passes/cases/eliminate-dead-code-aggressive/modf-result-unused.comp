// The fraction is dead, but the call also writes the whole part.
// @always OpExtInst .* Modf(Struct)?
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    float whole;
    modf(CELL.x * 9.0, whole);
    CELL.y = whole;
}
