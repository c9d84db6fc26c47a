// A matrix store writes memory that plain loads read, and one constituent fills a whole matrix.
// Freezing makes two matrix types equal in value, and they must not be declared alike.
// @env vulkan1.3
// @flag freeze
// @removes OpFunctionCall
// @always OpCooperativeMatrixLoadKHR
// @always OpTypeCooperativeMatrixKHR
// @check OpLoad %float
// @check OpCooperativeMatrixStoreKHR
// @check OpLoad %float
// @check OpCompositeExtract %float $filled 3
// @norun Mesa 25.0's lavapipe has no cooperative matrices
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint rows = 8;
layout(binding = 0) buffer Data { float v[]; };
#define Matrix(size) coopmat<float, gl_ScopeSubgroup, size, 8, gl_MatrixUseAccumulator>

uint tile(uint i) { return i * 64; }

void main()
{
    Matrix(rows) chosen;
    Matrix(8) again;
    float before = v[64];
    coopMatLoad(chosen, v, tile(0), 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(chosen * 2.0, v, tile(1), 8, gl_CooperativeMatrixLayoutRowMajor);
    float change = v[64] - before;
    coopMatLoad(again, v, tile(0), 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(again, v, tile(2), 8, gl_CooperativeMatrixLayoutRowMajor);
    v[tile(3) + gl_LocalInvocationIndex] = Matrix(8)(change)[3];
}
