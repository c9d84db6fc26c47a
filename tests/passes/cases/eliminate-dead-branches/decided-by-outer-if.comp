// Within either arm the condition is known. After the `if`, and on the next trip, it is not.
// @passes default
// @forbid uint_111|uint_222
// @keeps OpIMul
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    bool low = CELL.x < 4, was = CELL.y < 4;
    if (low) {
        if (!low) CELL.z = 111;
        if (CELL.y > 2) { if (low) CELL.w *= 3; }
    } else {
        if (low) CELL.z = 222; else CELL.w *= 5;
    }
    if (low) CELL.z *= 7; else CELL.y *= 9;
    for (uint n = 0; n < 3; n++) {
        bool now = n == CELL.x;
        if (now) { if (was) CELL.w *= 11; else CELL.z *= 13; }
        was = now;
    }
}
