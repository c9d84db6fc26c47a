/* The decorations that a variable needs, or may not have, for its storage class. */
#include "validate/structure/structure.h"

#define BLOCKS (NOTE(Block) | NOTE(BufferBlock))

static void check_block(const Structure *s, Id variable, SpvStorageClass storage)
{
    Id type = without_array(s, variable_data_type(s, variable));
    uint64_t wanted = storage == SpvStorageClassUniform ? BLOCKS : NOTE(Block);
    /* spirv-val is content with a block inside. */
    bool holds_block = !has_note(s, type, BLOCKS) && (type_facts(s->v, type)->holds & HOLDS_BLOCK);
    REQUIRE(s->v, variable, has_note(s, type, wanted) || holds_block,
            "its type %%%u must be decorated with %s", source_id(s->v, type),
            wanted == BLOCKS ? "Block or BufferBlock" : "Block");
}

static void check_vulkan_variable(const Structure *s, Id variable, bool is_used)
{
    SpvStorageClass storage = arg_of(s, variable, 0);
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    uint32_t built_in = notes_of(s, variable)->built_in;
    if (built_in == SpvBuiltInResourceHeapEXT || built_in == SpvBuiltInSamplerHeapEXT)
        REQUIRE(s->v, variable,
                storage == SpvStorageClassUniformConstant || op_of(s->m, variable) == SpvOpVariable,
                "a descriptor heap belongs in UniformConstant");
    if (has_note(s, variable, NOTE(BuiltIn)))
        return;
    if ((is_buffer || storage == SpvStorageClassPushConstant) && variable_data_type(s, variable))
        check_block(s, variable, storage);
    /* DXC leaves the bindings off resources that legalization is going to remove. */
    bool needs_binding = is_used || !s->v->options.before_hlsl_legalization;
    if ((is_buffer || storage == SpvStorageClassUniformConstant ||
         storage == SpvStorageClassTileAttachmentQCOM) &&
        needs_binding)
        REQUIRE(s->v, variable,
                has_note(s, variable, NOTE(DescriptorSet)) && has_note(s, variable, NOTE(Binding)),
                "it must be decorated with DescriptorSet and Binding");
    if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput)
        REQUIRE(s->v, variable,
                !has_note(s, variable, NOTE(Invariant)) &&
                    !has_note(s, variable_data_type(s, variable), NOTE(Invariant)),
                "Invariant is for inputs and outputs");
    if (storage == SpvStorageClassTileImageEXT)
        REQUIRE(s->v, variable, has_note(s, variable, NOTE(Location)), "it needs a Location");
}

static bool can_limit_access(const Structure *s, Id variable)
{
    enum { SAMPLED_ARG = 5, USED_WITH_SAMPLER = 1 };
    Id type = without_array(s, variable_data_type(s, variable));
    switch (arg_of(s, variable, 0)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return version_at_least(s->m, 4) && !has_note(s, variable, NOTE(NonReadable));
    case SpvStorageClassUniformConstant:
        return op_of(s->m, type) == SpvOpTypeImage
                   ? arg_of(s, type, SAMPLED_ARG) != USED_WITH_SAMPLER
                   : op_of(s->m, type) == SpvOpTypeTensorARM;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return has_note(s, type, BLOCKS);
    default:
        return arg_of(s, variable, 0) == SpvStorageClassTileAttachmentQCOM;
    }
}

/* check_entry_points() has left a mark in `scratch` for each variable that an entry point uses. */
void check_resources(const Structure *s)
{
    const Module *m = s->m;
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (!is_variable(m, id))
            continue;
        if (s->v->is_vulkan)
            check_vulkan_variable(s, id, m->scratch[id]);
        if (op_of(m, id) == SpvOpVariable && m->insts[id].count > 1)
            REQUIRE(s->v, id, !is_imported(s, id), "an imported variable takes no initializer");
        if (op_of(m, id) == SpvOpVariable && has_note(s, id, NOTE(NonWritable) | NOTE(NonReadable)))
            REQUIRE(s->v, id, can_limit_access(s, id),
                    "NonWritable and NonReadable are for buffers and storage images");
    }
}
