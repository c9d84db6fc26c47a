#version 450
// Arrays that differ in their stride, structs in an offset, and blocks only in a name.
// @nothing
layout(local_size_x = 1) in;
struct Tail { uint first; uint rest[2]; };
layout(binding = 0, std430) buffer Packed { Tail tail; } tight;
layout(binding = 1, std140) buffer Padded { Tail tail; } loose;
layout(binding = 2) buffer Left { uint value; } left;
layout(binding = 3) buffer Right { uint value; } right;

void main()
{
    tight.tail.rest[1] = loose.tail.rest[1];
    left.value = right.value;
}
