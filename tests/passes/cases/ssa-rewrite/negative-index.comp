// A guarded index that turns out to be negative must not become a constant index.
// @forbid OpAccessChain .* %int_n1
#version 450
layout(binding=0) buffer B { int a[8]; int o; };
void main() { int i = -1; o = 7; if (i >= 0) o = a[i]; }
