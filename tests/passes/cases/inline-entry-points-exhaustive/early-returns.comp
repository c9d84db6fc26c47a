// A return leaves every loop and switch around it, and is forgotten by the next call.
// @removes OpFunctionCall
// @count 1 OpReturn
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint in_ifs(uint x) { if (x < 2) return 1; if (x < 5) { if (x == 3) return 2; } else return 3; return 4; }
uint in_loops(uint x, uint y) {
    for (uint i = 0; i < 4; i++) {
        for (uint j = 0; j < 4; j++) { if (i * j == x) return i * 4 + j; if (j == y) break; }
        if (i == y) continue;
        x++;
    }
    return 99;
}
uint in_switches(uint x, uint y) {
    switch (x) {
    case 1: switch (y) { case 2: return 5; case 3: break; default: y++; } y += 7;
    case 2: for (uint i = 0; i < y; i++) switch (i) { case 4: return 6; case 1: continue; default: x += 2; }
    }
    return x + y;
}
uint only_exit(uint x) { while (true) { if (x > 9) return x; x = x * 2 + 1; } }
void nothing_more(inout uint x) { do { if (x % 3 == 0) return; x++; } while (x < 5); x += 50; }
void main() {
    uint sum = 0;
    for (uint k = 0; k < 3; k++) {
        uint x = CELL.x + k, y = CELL.y;
        sum = sum * 31 + in_ifs(x) + 5 * in_loops(x, y) + 700 * in_switches(x & 3, y) + only_exit(y);
        nothing_more(sum);
    }
    CELL.z = sum;
}
