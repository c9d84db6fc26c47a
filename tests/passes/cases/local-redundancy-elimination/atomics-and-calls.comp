// @keeps OpAtomicIAdd
// @keeps OpAtomicLoad
// @keeps OpFunctionCall
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
#define PEEK atomicLoad(CELL.w, gl_ScopeDevice, 0, 0)
uint next() { return ++CELL.w; }
void main() {
    CELL.x = atomicAdd(CELL.z, 2) + atomicAdd(CELL.z, 2);
    CELL.y = PEEK + next() * next() + PEEK;
}
