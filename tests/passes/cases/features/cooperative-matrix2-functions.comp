// Three functions run only because an instruction names them. They stay, and calls within them are
// inlined. One reads a global, so the stores to that stay on both sides.
// @env vulkan1.3
// @removes OpFunctionCall
// @count 4 OpFunction
// @count 2 OpStore %bias
// @always OpCooperativeMatrix(PerElementOp|Reduce)(NV|EXT)
// @norun Mesa 25.0's lavapipe has no cooperative matrices
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float v[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Packed { float value; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>

float bias;

float twice(float x) { return x * 2; }
float decode(const in Packed block, const in uint at[2], const in uint within[2]) { return twice(block.value); }
float shift(const in uint row, const in uint column, const in float x) { return twice(x) + bias; }
float larger(const in float a, const in float b) { return max(a, b); }

void main()
{
    Matrix m, largest;
    tensorLayoutNV<2> tile = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 8);
    coopMatLoadTensorNV(m, v, 0, tile, decode);
    bias = 1;
    coopMatPerElementNV(m, m, shift);
    bias = 2;
    coopMatPerElementNV(m, m, shift);
    coopMatReduceNV(largest, m, gl_CooperativeMatrixReduceRowNV, larger);
    coopMatStoreTensorNV(largest, v, 64, tile);
}
