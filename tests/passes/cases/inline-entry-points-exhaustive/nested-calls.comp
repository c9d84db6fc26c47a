// Arguments, results and out parameters at three levels; what was inlined or never called goes.
// @removes OpFunctionCall
// @count 1 OpFunctionEnd
// @forbid OpFunctionParameter
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint unused(uint x) { return x + 1; }
void swap(inout uint x, inout uint y) { uint t = x; x = y; y = t; }
uint larger(uint x, uint y) { if (x < y) swap(x, y); return x; }
void split(uint x, out uint high, out uint low) { high = larger(x, 3) >> 1; low = x & 1; }
void main() {
    uint high, low;
    split(larger(CELL.x, CELL.y), high, low);
    CELL.z = high * 10 + low + (CELL.x > 2 && larger(CELL.w, 1) > 4 ? 100 : 0);
}
