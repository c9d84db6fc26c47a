// NonWritable on one member says nothing about the next.
// @keeps OpLoad %float
#version 450
layout(binding = 0) buffer Data { readonly uint fixed_part; float n, before, after; };
void main() {
    before = n;
    n = float(fixed_part) + 40.0;
    after = n;
}
