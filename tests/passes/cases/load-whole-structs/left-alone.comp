// The block itself, a struct with an unread member, one that is read in two blocks, one whose reads
// have a barrier between them, two elements of an array, and a struct that is written.
// @forbid OpLoad %(Three.*|Inputs)
#version 450
layout(local_size_x = 1) in;
struct Three { uint a, b, c; };
layout(binding = 0) buffer Data { Three written; uint sum; };
layout(binding = 1) uniform Inputs { uint x, y, z; } blocks[1];
layout(binding = 2) uniform Nested { Three partly, branches, fenced, pair[2]; };
void main() {
    uint n = blocks[0].x + blocks[0].y + blocks[0].z + partly.a + partly.c + partly.a;
    n += pair[0].a + pair[1].b + pair[0].c + fenced.a;
    barrier();
    n += fenced.b + fenced.c + branches.a + written.a;
    written.b = n;
    n += written.b + written.c;
    if (n > 5)
        n += branches.b + branches.c;
    sum = n;
}
