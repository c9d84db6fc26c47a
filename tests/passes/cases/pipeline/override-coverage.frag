// The decoration changes what the mask means, and not how it is written.
// @passes default
// @norun lavapipe lacks the extension
// @always OpDecorate %gl_SampleMask OverrideCoverageNV
// @always OpStore .* %int_5
// @removes OpFunctionCall
#version 450
#extension GL_NV_sample_mask_override_coverage : require
layout(override_coverage) out int gl_SampleMask[];
void cover() { gl_SampleMask[0] = 5; }
void main() { cover(); }
