// Loaded whole, a struct is out of bounds if its end is, and SPIRV-Reflect calls its members unused.
// @passes default
// @flag for-size
// @count 3 OpAccessChain %_ptr_Uniform_v4uint
#version 450
layout(local_size_x = 1) in;
struct Light { uvec4 place, color, cone; };
layout(binding = 0) buffer Data { uvec4 sum; };
layout(binding = 1) uniform Lights { Light sun; };
void main() {
    sum = sun.place * sun.color + sun.cone;
}
