// These execution modes only tell the driver when it may test the depth.
// @passes default
// @norun lavapipe lacks the extension
// @always OpExecutionMode .* EarlyAndLateFragmentTestsAMD
// @always OpStore %gl_FragDepth
// @removes OpFunctionCall
#version 450
#extension GL_AMD_shader_early_and_late_fragment_tests : require
layout(early_and_late_fragment_tests_amd) in;
layout(depth_greater) out float gl_FragDepth;
float further() { return gl_FragCoord.z + 0.125; }
void main() { gl_FragDepth = further(); }
