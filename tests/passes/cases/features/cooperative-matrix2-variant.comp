// A variant keeps the function that its live code names, and drops the one that dead code does.
// @env vulkan1.3
// @set 0=1
// @count 2 OpFunction
// @removes OpFMul
// @keeps OpFAdd
// @norun Mesa 25.0's lavapipe has no cooperative matrices
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const bool adds = false;
layout(binding = 0) buffer Data { float v[]; };

float add(const in uint row, const in uint column, const in float x) { return x + 3; }
float scale(const in uint row, const in uint column, const in float x) { return x * 3; }

void main()
{
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
    coopMatLoad(m, v, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    if (adds)
        coopMatPerElementNV(m, m, add);
    else
        coopMatPerElementNV(m, m, scale);
    coopMatStore(m, v, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
}
