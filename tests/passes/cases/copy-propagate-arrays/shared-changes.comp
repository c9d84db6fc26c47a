// A barrier, a store, an atomic, and a store on the way round a loop each come before a read.
// @passes default
// @count 4 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
shared uint rows[32][2];
void main() {
    uint i = gl_LocalInvocationIndex, k = CELL.x & 1, sum = 0;
    rows[i][0] = CELL.y, rows[i][1] = CELL.w;
    barrier();
    uint neighbour[2] = rows[i ^ 1];
    barrier();
    sum += neighbour[k];
    uint stored[2] = rows[i];
    rows[i][k] += 10;
    sum += stored[k];
    uint added[2] = rows[i];
    atomicAdd(rows[i][k], 100);
    sum += added[k];
    uint looped[2] = rows[i];
    for (uint trip = 0; trip < 3; trip++) {
        sum += looped[k];
        rows[i][k] += 1000;
    }
    CELL.z = sum;
}
