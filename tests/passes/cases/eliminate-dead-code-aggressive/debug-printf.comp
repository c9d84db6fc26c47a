// @always OpExtInst %void
// @always OpString "product %u"
// @always OpIMul
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    debugPrintfEXT("product %u", CELL.x * CELL.y);
    CELL.z = 50;
}
