/* The traits that a type has by nature or from its parts, and a variable from its type. */
#include "ir/traits.h"

#include "ir/types.h"

enum {
    PASSED_TO_ARRAYS = TRAITS_PASSED_TO_STRUCTS | TRAIT_BUFFER_BLOCK | TRAIT_NON_WRITABLE,
    PASSED_TO_POINTERS = PASSED_TO_ARRAYS & ~(TRAITS_RESOURCE | TRAIT_UNCOPYABLE | TRAIT_LAID_OUT),
};

/* A struct is only as unwritable as its least protected member. */
static void settle_non_writable(Module *m, Id type)
{
    uint32_t members = m->insts[type].count;
    bool *is_protected = ARENA_ZEROED(m->temp, bool, members); /* a decoration may be repeated */
    FOR_DECORATIONS (note, m, type) {
        const uint32_t *args = m->insts[note].args;
        if (op_of(m, note) == SpvOpMemberDecorate && args[2] == SpvDecorationNonWritable &&
            args[1] < members)
            is_protected[args[1]] = true;
    }
    for (uint32_t i = 0; i < members; i++)
        if (!is_protected[i])
            m->traits[type] &= ~TRAIT_NON_WRITABLE;
}

static bool is_storage_only(const Module *m, const Inst *type)
{
    if (type->op == SpvOpTypeFloat)
        return type->args[0] == 16 && !(m->features & FEATURE_FLOAT16);
    return (type->args[0] == 8 && !(m->features & FEATURE_INT8)) ||
           (type->args[0] == 16 && !(m->features & FEATURE_INT16));
}

static uint32_t resource_traits(const Module *m, Trait kind)
{
    return m->copies_resources ? kind : kind | TRAIT_UNCOPYABLE;
}

static inline uint32_t pointer_traits(Module *m, SpvStorageClass storage, Id pointee)
{
    uint32_t traits = m->traits[pointee] & PASSED_TO_POINTERS;
    if (storage == SpvStorageClassPhysicalStorageBuffer)
        return traits;
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) {
        m->features |= type_is_aggregate(m, pointee) ? FEATURE_LOCAL_AGGREGATES : 0;
        /* A local that points to a coherent buffer is not coherent itself. */
        if (has_trait(m, pointee, TRAIT_LOGICAL_POINTER))
            traits &= ~(TRAIT_VOLATILE | TRAIT_UNSTABLE);
    }
    return traits | resource_traits(m, TRAIT_LOGICAL_POINTER);
}

__attribute__((always_inline)) static inline uint32_t inherited_traits(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t traits = 0;
    switch (inst->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return is_storage_only(m, inst) ? TRAIT_UNCOPYABLE : 0;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return m->traits[inst->args[0]] & PASSED_TO_ARRAYS;
    case SpvOpTypeArray:
        traits = op_of(m, inst->args[0]) == SpvOpTypePointer ? TRAIT_POINTER_ARRAY : 0;
        return traits | (m->traits[inst->args[0]] & (PASSED_TO_ARRAYS | TRAIT_POINTER_ARRAY));
    case SpvOpTypeRuntimeArray:
        return (m->traits[inst->args[0]] & PASSED_TO_ARRAYS) | TRAIT_UNCOPYABLE;
    case SpvOpTypeStruct:
        if (has_trait(m, id, TRAIT_NON_WRITABLE))
            settle_non_writable(m, id);
        FOR_ID_ARGS (member, inst)
            traits |= m->traits[*member] & TRAITS_PASSED_TO_STRUCTS;
        return traits;
    case SpvOpTypePointer:
        return pointer_traits(m, inst->args[0], inst->args[1]);
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR:
        m->features |= FEATURE_HANDLES;
        return resource_traits(m, TRAIT_HANDLE);
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeRayQueryKHR:
    case SpvOpTypeHitObjectNV:
    case SpvOpTypeHitObjectEXT:
    case SpvOpTypeTensorLayoutNV:
    case SpvOpTypeTensorViewNV:
    case SpvOpTypeBufferEXT:
    case SpvOpTypeUntypedPointerKHR:
        return TRAIT_UNCOPYABLE;
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeCooperativeMatrixKHR:
        return TRAIT_COOPERATIVE;
    case SpvOpVariable:
        if (inst->args[0] == SpvStorageClassPrivate)
            m->features |= FEATURE_PRIVATE_VARIABLES;
        return m->traits[inst->type] & PASSED_TO_POINTERS;
    default:
        return 0;
    }
}

void traits_inherit(Module *m, Id id)
{
    uint32_t inherited = inherited_traits(m, id);
    m->traits[id] |= inherited;
}

void traits_inherit_all(Module *m)
{
    FOR_RING (id, m, SECTION_GLOBALS) {
        uint32_t inherited = inherited_traits(m, id);
        m->traits[id] |= inherited;
    }
}
