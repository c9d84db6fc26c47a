// The depth must be the original's, so nothing that runs is touched: no inlining, promoting or folding.
// @passes default
// @flag for-driver
// @set 0=0
// @glslang --keep-uncalled
// @removes OpBranchConditional|OpFDiv|OpFSub|%unused.* = OpFunction|%never_read = OpVariable
// @keeps OpFMul|OpFAdd|OpFunctionCall|OpStore %(scale|place) .*
#version 450
layout(constant_id = 0) const bool divides = true;
layout(location = 0) in vec4 corner;
float unused(float x) { return x - 3.0; }
vec4 moved(vec4 v, float scale_by) { return v * vec4(scale_by) + v; }
void main() {
    float scale = 0.5;
    float never_read = corner.x - 1.0;
    vec4 place = moved(corner, scale * 3.0);
    if (divides) gl_PointSize = 1.0 / corner.w;
    gl_Position = place;
}
