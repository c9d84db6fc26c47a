/*
 * The parts of legalize-hlsl. HLSL lets a program copy a *resource*: an image, a sampler, an
 * acceleration structure or a pointer to a buffer. Vulkan wants each use to name its descriptor.
 */
#ifndef SPVCACHE_PASSES_HLSL_HLSL_H
#define SPVCACHE_PASSES_HLSL_HLSL_H

#include "passes/effects.h"
#include "passes/memory.h"

/* Each instruction in the blocks of a function, definitions before their uses but for phis. */
#define FOR_CODE(id, m, function)                                                                  \
    for (const Block *id##_block = cfg_of(m, function)->blocks,                                    \
                     *id##_end = id##_block + (function)->cfg->count;                              \
         id##_block < id##_end; id##_block++)                                                      \
        FOR_RING (id, m, id##_block->label)

/* Whether a value is a resource or holds one. */
static inline bool is_resource(const Module *m, Id id)
{
    return has_trait(m, type_of(m, id), TRAITS_RESOURCE);
}

static inline SpvStorageClass storage_of(const Module *m, Id pointer)
{
    return type_storage(m, type_of(m, pointer));
}

static inline Id pointee_of(const Module *m, Id pointer)
{
    return type_pointee(m, type_of(m, pointer));
}

static inline bool is_local_pointer(const Module *m, Id id)
{
    return storage_of(m, id) == SpvStorageClassFunction ||
           storage_of(m, id) == SpvStorageClassPrivate;
}

static inline bool is_descriptor_pointer(const Module *m, Id id)
{
    SpvStorageClass storage = storage_of(m, id);
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

static inline bool is_descriptor_load(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpLoad && m->insts[id].count == 1 &&
           storage_of(m, operand(m, id, 0)) == SpvStorageClassUniformConstant;
}

static inline bool is_any_array(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeRuntimeArray;
}

static inline void mark_non_uniform(Module *m, Id id)
{
    if (!is_global(m, id) && !has_trait(m, id, TRAIT_NON_UNIFORM))
        decoration_add(m, id, SpvDecorationNonUniform);
}

enum { INTERPOLANT = 2 }; /* the arg of an interpolation that says what to interpolate */

static inline bool is_interpolation(const Module *m, Id id)
{
    return glsl_op_of(m, id) >= GLSLstd450InterpolateAtCentroid &&
           glsl_op_of(m, id) <= GLSLstd450InterpolateAtOffset && m->insts[id].count > INTERPOLANT;
}

/* callees.c */

/* Takes DontInline off each function that can only be made legal inside its callers. */
ModulePass allow_inlining;

/* operands.c */

/* Has interpolations and texel pointers take the value of a local in place of its address, so that
 * the local can be promoted. interpolate_fixup() and restore_operands() make them valid again. */
FunctionPass load_local_operands;

/* Gives texel pointers their descriptors, and turns an Offset that is known into a ConstOffset. */
FunctionPass restore_operands;

/* Whether it has an Offset, which Vulkan allows only to gathers. */
bool has_forbidden_offset(const Module *m, Id id);

/* choices.c */

/* Replaces each phi and select that can only give one resource. */
FunctionPass resolve_choices;

/* descriptors.c */

/* Replaces a local that only ever holds one whole array of descriptors by that array. */
FunctionPass forward_descriptor_arrays;

/* Removes copies of resources, and loads single descriptors in place of their arrays. */
FunctionPass load_descriptors_singly;

/* Takes NonUniform from an index to the pointers and handles that are made with it. */
FunctionPass spread_non_uniform;

/* Removes the resources that are never used and that Vulkan would refuse. */
ModulePass remove_illegal_unused;

/* Why a global variable cannot be a descriptor of Vulkan, or NULL. */
const char *descriptor_fault(const Module *m, Id variable);

/* interlock.c */

static inline bool is_interlock(SpvOp op)
{
    return op == SpvOpBeginInvocationInterlockEXT || op == SpvOpEndInvocationInterlockEXT;
}

/* Makes one critical section, which every invocation runs once, out of all in a function. */
FunctionPass join_critical_sections;

/* legality.c */

typedef struct Illegality {
    const char *what; /* NULL if there is none */
    Id about[2];      /* variables or functions whose names help to find the place, or 0 */
} Illegality;

Illegality find_illegality(Module *m);
_Noreturn void refuse_illegality(const Module *m, Illegality illegality);

/* Whether Vulkan lets a call pass `argument` to `parameter`, whatever the capabilities. */
bool is_plain_argument(const Module *m, Id argument, Id parameter);

#endif
