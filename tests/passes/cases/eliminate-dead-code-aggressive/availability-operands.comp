// The scopes of these accesses are ids, and nothing else uses those constants.
// @env vulkan1.2
// @always OpStore .* MakePointerAvailable.*
// @always OpLoad .* MakePointerVisible.*
#version 450
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(binding = 0) queuefamilycoherent buffer Data { float source, target; };
void main() { target = source * 2.0; }
