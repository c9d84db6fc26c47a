// Invocations that return early, continue or break come together exactly where they did before.
// spirv-val checks that only merge blocks and the like join paths.
// @removes OpFunctionCall
// @always MaximallyReconvergesKHR
// @always OpGroupNonUniformIAdd
#version 450
#extension GL_EXT_maximal_reconvergence : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };

uint first_match(uint limit)
{
    for (uint i = 0; i < 8; i++) {
        if ((i + limit) % 3 == 0)
            continue;
        if (i >= limit)
            return subgroupAdd(i);
    }
    return 0;
}

void main() [[maximally_reconverges]]
{
    uint id = gl_GlobalInvocationID.x;
    uint total = subgroupAdd(first_match(cells[id].x));
    for (uint i = 0;; i++) {
        if (i >= cells[id].y % 8) {
            total += subgroupAdd(100u);
            break;
        }
        if (i == 2) {
        } else {
        }
    }
    cells[id].z = total + subgroupAdd(1u);
}
