/* Removes the decorations and execution modes that Vulkan does not ask for. */
#include "tools/reduce/common/modes.h"
#include "tools/reduce/common/search.h"

/* Marks in the scratch table each type that lies in memory which the shader shares. */
static void mark_exposed_types(Module *m)
{
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev) {
        SpvStorageClass storage = type_storage(m, id);
        bool exposes = op_of(m, id) == SpvOpTypePointer
                           ? storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate
                           : m->scratch[id];
        FOR_ID_ARGS (part, inst_at(m, id))
            m->scratch[*part] |= exposes;
    }
}

static bool layout_is_optional(const Module *m, Id type)
{
    /* An untyped pointer does not say what it exposes. */
    return type_is_aggregate(m, type) && !m->scratch[type] &&
           !has_trait(m, type, TRAIT_UNCOPYABLE) &&
           !(m->features & (FEATURE_UNTYPED_POINTERS | FEATURE_UNREVIEWED));
}

/* Inputs of other types cannot be interpolated. */
static bool flat_is_optional(const Module *m, Id variable)
{
    Id scalar = type_scalar(m, type_pointee(m, type_of(m, variable)));
    return type_storage(m, type_of(m, variable)) == SpvStorageClassOutput ||
           (op_of(m, scalar) == SpvOpTypeFloat && type_width(m, scalar) < 64);
}

/* Physical pointers and blocks of workgroup memory must say whether they alias. */
static bool aliasing_is_optional(const Module *m, Id target)
{
    return op_of(m, target) != SpvOpFunctionParameter &&
           type_storage(m, type_of(m, target)) != SpvStorageClassWorkgroup;
}

static bool decoration_is_optional(const Module *m, Id target, Args decoration)
{
    switch (decoration.words[0]) {
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationSpecId:
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationInvariant:
    case SpvDecorationCoherent:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationNoContraction:
    case SpvDecorationAlignment:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationNonUniform:
    case SpvDecorationCounterBuffer:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE:
        return true;
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffset:
        return layout_is_optional(m, target);
    case SpvDecorationFlat:
        return flat_is_optional(m, target);
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
        return aliasing_is_optional(m, target);
    case SpvDecorationVolatile:
        return !decoration_find(m, target, SpvDecorationBuiltIn);
    case SpvDecorationIndex:
    case SpvDecorationComponent:
    case SpvDecorationStream:
        return decoration.count > 1 && decoration.words[1] == 0;
    default:
        return false;
    }
}

static void find(Search *search)
{
    Module *m = search->m;
    mark_exposed_types(m);
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        Id target = operand(m, id, 0);
        if (is_present(m, target) &&
            decoration_is_optional(m, target, decoration_words(inst_at(m, id))))
            search_add(search, id, 0);
    }
    modes_find_optional(search);
}

const Finder finder_remove_decorations = {
    .name = "remove-decorations",
    .summary = "remove a decoration or execution mode that is optional",
    .flags = FINDER_GLOBAL,
    .find = find,
    .apply = search_remove_subject,
};
