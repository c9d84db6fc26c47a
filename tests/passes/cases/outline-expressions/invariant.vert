#version 450
// @nothing
layout(location = 0) in vec4 p;
invariant gl_Position;
#define BEND(x) ((x * x + 3.0) * (x - 5.0) + sqrt(abs(x)) * 7.0)

void main()
{
    gl_Position = BEND(p) + BEND(p) + BEND(p) + BEND(p);
}
