// Where the table was never set, drivers read zero and not the constant.
// @always OpStore %table .*
// @norun the result is undefined
#version 450
layout(binding = 0) buffer Data { uint i, result; };
void main() {
    uint table[3];
    if (i > 1u) table = uint[3](3, 1, 4);
    result = table[i];
}
