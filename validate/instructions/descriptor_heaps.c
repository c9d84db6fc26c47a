/* Descriptor heaps: built-in variables without a type, from which resources are loaded. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

/* The built-in of the variable that a pointer is derived from, or SpvBuiltInMax. */
static SpvBuiltIn heap_of(const Operation *o, Id pointer)
{
    for (Id base = pointer; base;) {
        module_spend(o->m, 1, "access chains");
        pointer = base;
        Operation step = operation_at(o->v, pointer);
        base = step.op == SpvOpLoad ? step.args[0] : chain_of(&step).base;
    }
    Id note = decoration_find(o->m, pointer, SpvDecorationBuiltIn);
    return note ? o->m->insts[note].args[2] : SpvBuiltInMax;
}

void check_typeless_variable(const Operation *o)
{
    SpvStorageClass storage = o->args[0];
    CHECK(o,
          storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
              storage != SpvStorageClassWorkgroup,
          "in this storage class it needs a data type");
    SpvBuiltIn heap = heap_of(o, o->id);
    if (o->v->is_vulkan)
        CHECK(o,
              storage == SpvStorageClassUniformConstant &&
                  (heap == SpvBuiltInResourceHeapEXT || heap == SpvBuiltInSamplerHeapEXT),
              "in Vulkan it needs a data type, unless it is a descriptor heap in UniformConstant");
}

void check_descriptor_load(const Operation *o)
{
    SpvBuiltIn heap = heap_of(o, o->args[0]);
    CHECK(o, heap != SpvBuiltInResourceHeapEXT || !is_shaped(o, o->type, SHAPE_SAMPLER),
          "a sampler must come from SamplerHeapEXT");
    CHECK(o,
          heap != SpvBuiltInSamplerHeapEXT ||
              !is_shaped(o, o->type, SHAPE_IMAGE | SHAPE_ACCELERATION),
          "an image or acceleration structure must come from ResourceHeapEXT");
}

void check_buffer_storage(const Operation *o, SpvStorageClass storage)
{
    CHECK(o, storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer,
          "a buffer's storage class must be Uniform or StorageBuffer");
}

void check_buffer_pointer(const Operation *o)
{
    SpvStorageClass storage = type_storage(o->m, o->type);
    check_buffer_storage(o, storage);
    CHECK(o, heap_of(o, o->args[0]) == SpvBuiltInResourceHeapEXT,
          "its operand must point into ResourceHeapEXT");
    CHECK(o,
          storage != SpvStorageClassUniform ||
              !decoration_find(o->m, o->id, SpvDecorationNonWritable),
          "a uniform buffer cannot be NonWritable");
}

void check_descriptor_size(const Operation *o)
{
    CHECK(o,
          (facts(o, o->args[0])->holds & HOLDS_DESCRIPTOR) &&
              !is_shaped(o, o->args[0],
                         SHAPE_STRUCT | SHAPE_ARRAY | SHAPE_POINTER | SHAPE_SAMPLED_IMAGE),
          "it must name the type of a descriptor");
}
