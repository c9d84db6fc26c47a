// Small enough to be prepared whole. A loop's continue construct calls a function that discards
// unless FIRST is off, so that it is inlined only in the second stage.
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
layout(constant_id = 0) const bool FIRST = false;
layout(constant_id = 1) const bool SECOND = false;
layout(constant_id = 2) const bool THIRD = false;

float twice(float x) {
    float doubled = x + x;
    return doubled;
}

float next(float x) {
    if (FIRST && x > given.w) discard;
    return twice(x);
}

void main() {
    vec4 sum = given;
    float table[THIRD ? 3 : 2];
    table[0] = given.z;
    table[1] = twice(given.w);
    for (float x = 1.0; x < given.y; x = next(x))
        sum.x += SECOND ? x : table[int(x) & 1];
    color = sum;
}
