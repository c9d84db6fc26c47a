// A vector lane that is picked at run time needs no memory, even inside a struct.
// @removes OpVariable .* Function
// @count 2 OpVectorInsertDynamic
// @count 2 OpVectorExtractDynamic
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Holder { uint first; uvec4 lanes; };
void main() {
    uvec4 plain = CELL;
    Holder holder = Holder(1, CELL.wzyx);
    uint i = gl_GlobalInvocationID.x & 3;
    plain[i] = 7;
    holder.lanes[3 - i] = plain[i ^ 1];
    CELL = plain + holder.lanes * holder.lanes[i] + holder.first;
}
