// A device drops a store that is out of bounds or has a null descriptor, and the load gives zero.
// @env vulkan1.0
// @always OpStore .* %uint_(11|22|33|44)
// @always OpLoad %uint
#version 450
layout(binding = 0) buffer First { uint a, b; } first[2];
layout(binding = 1) buffer Second { uint c, d; };
void main() {
    first[1].a = 11;
    first[1].a = 22;
    first[1].b = first[1].a;
    first[1].a = 33;
    c = 44;
    d = first[1].a;
}
