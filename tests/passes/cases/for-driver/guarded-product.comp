// Direct3D 9's product keeps both of its guards, also where a factor turns out to be constant.
// @passes default
// @flag for-driver
// @keeps OpFOrdEqual|OpSelect
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    float a = float(CELL.x), b = 1.0;
    CELL.z = uint(mix(b, 0.0, a == 0.0) * mix(a, 0.0, b == 0.0));
}
