// Stores to a buffer cannot change shared memory.
// @passes default
// @removes OpVariable .* Function
// @removes OpLoad %Tile.*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Tile { uint cells[32]; };
shared Tile tile;
void show(Tile t, uint i) { CELL.z = t.cells[31 - i]; CELL.w = t.cells[i ^ 1]; }
void main() {
    uint i = gl_LocalInvocationIndex;
    tile.cells[i] = CELL.x + i;
    barrier();
    show(tile, i);
}
