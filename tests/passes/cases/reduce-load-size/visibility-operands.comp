// Narrowed or not, the load keeps its scope.
// @passes ssa-rewrite,eliminate-insert-extract,eliminate-dead-code-aggressive,reduce-load-size
// @always OpLoad .* MakePointerVisible.*
#version 450
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
struct Record { float a, b, c; };
layout(binding = 0) queuefamilycoherent buffer Data { Record record; float target; };
void main() {
    Record copy = record;
    target = copy.b;
}
