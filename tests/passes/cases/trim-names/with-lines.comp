// @glslang -g
// @keeps OpName
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint n; };
void main() {
    uint local = n;
    n = local * 3;
}
