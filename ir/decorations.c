#include "ir/decorations.h"

#include "ir/decoration_rules.h"
#include "ir/edit.h"
#include "ir/intern.h"
#include "ir/review.h"
#include "ir/types.h"

enum { MOST_COMPARED = 8 };

/* Metal goes on running a killed invocation as a helper, and the built-in then says so. */
static bool may_become_helper(const Module *m)
{
    return module_may_have(m, SpvOpDemoteToHelperInvocation) || module_may_have(m, SpvOpKill) ||
           module_may_have(m, SpvOpTerminateInvocation);
}

static uint32_t built_in_traits(const Module *m, uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition:
        return TRAIT_PER_SAMPLE;
    case SpvBuiltInHelperInvocation:
        return may_become_helper(m) ? TRAIT_UNSTABLE : TRAIT_PINNED;
    case SpvBuiltInSMIDNV: /* these two say where the shader runs just now */
    case SpvBuiltInWarpIDNV:
        return TRAIT_UNSTABLE;
    case SpvBuiltInRayTmaxKHR: /* changes when an intersection is reported */
        return m->features & FEATURE_INTERSECTION_STAGE ? TRAIT_UNSTABLE : TRAIT_PINNED;
    case SpvBuiltInSubgroupSize: /* these change when a ray shader is put in another subgroup */
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return m->features & FEATURE_RAY_STAGES ? TRAIT_UNSTABLE : TRAIT_PINNED;
    default:
        return TRAIT_PINNED;
    }
}

static inline uint32_t traits_of(Module *m, const Inst *note)
{
    uint32_t at = is_member_decoration(note) ? 2 : 1;
    switch (note->args[at]) {
    case SpvDecorationOffset:
    case SpvDecorationOffsetIdEXT:
    case SpvDecorationArrayStride:
    case SpvDecorationArrayStrideIdEXT:
        return TRAIT_OTHER | (type_is_pointer(m, note->args[0]) ? 0 : TRAIT_LAID_OUT);
    case SpvDecorationLocation:
    case SpvDecorationColMajor:
    case SpvDecorationRowMajor:
    case SpvDecorationMatrixStride:
    case SpvDecorationFlat:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
    case SpvDecorationBlock:
        return TRAIT_OTHER; /* the commonest need no search of the allow-list */
    case SpvDecorationRelaxedPrecision:
        return TRAIT_RELAXED;
    case SpvDecorationNoContraction:
        return TRAIT_NO_CONTRACTION;
    case SpvDecorationNonUniform:
        return TRAIT_NON_UNIFORM;
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
        return TRAIT_NO_WRAP;
    case SpvDecorationAliasedPointer:
    case SpvDecorationRestrictPointer:
        return TRAIT_POINTER_ALIASING;
    case SpvDecorationBufferBlock:
        return TRAIT_OTHER | TRAIT_BUFFER_BLOCK;
    case SpvDecorationNonWritable:
        return TRAIT_OTHER | TRAIT_NON_WRITABLE;
    case SpvDecorationVolatile:
        return TRAIT_OTHER | TRAIT_VOLATILE;
    case SpvDecorationCoherent:
    case SpvDecorationAliased:
        return TRAIT_OTHER | TRAIT_UNSTABLE;
    case SpvDecorationSample:
        return TRAIT_OTHER | TRAIT_PER_SAMPLE;
    case SpvDecorationSpecId:
        return TRAIT_OTHER | TRAIT_PINNED;
    case SpvDecorationBuiltIn:
        return TRAIT_OTHER | built_in_traits(m, at + 1 < note->count ? note->args[at + 1] : 0);
    default:
        review_value(m, GRAMMAR_DECORATION, note->args[at]);
        return TRAIT_OTHER;
    }
}

static inline void attach(Module *m, Id id)
{
    const Inst *note = inst_at(m, id);
    Id target = note->args[0];
    uint32_t traits = traits_of(m, note);
    if (is_member_decoration(note))
        traits = TRAIT_OTHER | (traits & (TRAITS_PASSED_TO_STRUCTS | TRAIT_NON_WRITABLE));
    m->traits[target] |= traits;
    m->decorations[id] = m->decorations[target];
    m->decorations[target] = id;

    if (traits & TRAIT_VOLATILE)
        m->features |= FEATURE_VOLATILE;
    if (traits & TRAIT_PER_SAMPLE)
        m->features |= FEATURE_PER_SAMPLE;
    if (decoration_words(note).words[0] == SpvDecorationInvariant)
        m->features |= FEATURE_INVARIANT;
}

static void spend_on_note(const Module *m, Id note)
{
    module_spend(m, 2 * (uint64_t)m->insts[note].count, "decorations");
}

/* A copy of a group's `note` for the target in arg `index` of `application`. */
static Id note_for_target(Module *m, Id note, const Inst *application, uint32_t index)
{
    if (application->op == SpvOpGroupDecorate) {
        spend_on_note(m, note);
        Id copy = inst_copy(m, note);
        m->insts[copy].args[0] = application->args[index];
        ring_append(m, SECTION_ANNOTATIONS, copy);
        return copy;
    }
    Args member =
        ARGS(application->args[index], application->args[application->id_end + index - 1]);
    Args args = args_join(m, member, args_from(inst_at(m, note), 1));
    bool is_text = op_of(m, note) == SpvOpDecorateString;
    SpvOp op = is_text ? SpvOpMemberDecorateString : SpvOpMemberDecorate;
    return inst_emit(m, SECTION_ANNOTATIONS, op, 0, args);
}

/* Whether a decoration would be invalid beside those that its target, or member, has already. */
static bool clashes(const Module *m, Id note)
{
    const Inst *inst = inst_at(m, note);
    uint64_t bit = decoration_bit(decoration_words(inst).words[0]);
    if (!bit)
        return false;
    uint64_t others = 0;
    FOR_DECORATIONS (id, m, inst->args[0]) {
        const Inst *other = inst_at(m, id);
        spend_on_note(m, id);
        if (is_member_decoration(other) == is_member_decoration(inst) &&
            (!is_member_decoration(inst) || other->args[1] == inst->args[1]))
            others |= decoration_bit(decoration_words(other).words[0]);
    }
    /* FPFastMathDefault rules these out. */
    bool may_be_older_math = (bit & (NOTE(NoContraction) | NOTE(FPFastMathMode))) &&
                             (m->features & FEATURE_FLOAT_CONTROLS);
    return (others & bit & ~REPEATABLE) || decorations_exclusive(others | bit) || may_be_older_math;
}

/* spirv-val lets a group give decorations that it refuses once they are written out. */
static void review_group_note(const Module *m, Id note)
{
    if (m->takes_unreviewed)
        return;
    const Inst *inst = inst_at(m, note);
    Args words = decoration_words(inst);
    bool suits = is_member_decoration(inst)
                     ? decoration_suits_members(words.words[0])
                     : !decoration_misplaced(m, inst->args[0], words, true, true);
    if (!suits || clashes(m, note))
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "a group's decoration that does not suit id %u is not supported",
                      m->source_ids[inst->args[0]]);
}

static void apply_group(Module *m, Id application)
{
    const Inst *inst = inst_at(m, application);
    Id group = inst->args[0];
    if (op_of(m, group) != SpvOpDecorationGroup)
        module_reject(m, application, "a decoration group is not one");
    for (uint32_t i = 1; i < inst->id_end; i++) {
        if (m->insts[inst->args[i]].owner == SECTION_ANNOTATIONS)
            module_reject(m, application, "a decoration group is applied to a group");
        FOR_DECORATIONS (note, m, group) {
            Id copy = note_for_target(m, note, inst, i);
            if (intern_instruction(m, copy) != copy) {
                inst_remove(m, copy);
                continue;
            }
            review_group_note(m, copy);
            attach(m, copy);
        }
    }
}

/* Groups may bring an id the same decoration twice, which is invalid once it is written out. So
 * the table that later holds the globals is borrowed to find repeats. */
static void dissolve_groups(Module *m, List grouping)
{
    intern_start(m);
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        intern_instruction(m, id);
    for (uint32_t i = 0; i < grouping.count; i++)
        if (op_of(m, grouping.items[i]) != SpvOpDecorationGroup)
            apply_group(m, grouping.items[i]);
    for (uint32_t i = 0; i < grouping.count; i++)
        inst_remove(m, grouping.items[i]);
    m->interned = (InternTable){0};
}

static bool is_about_groups(SpvOp op)
{
    return op == SpvOpDecorationGroup || op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate;
}

void decorations_index(Module *m)
{
    List grouping = {0};
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        if (is_about_groups(op_of(m, id)))
            list_push(m->temp, &grouping, id);
        else
            attach(m, id);
    }
    if (grouping.count)
        dissolve_groups(m, grouping);
}

void decorations_copy(Module *m, Id from, Id to, uint32_t traits)
{
    FOR_DECORATIONS (note, m, from) {
        spend_on_note(m, note);
        if (!(traits_of(m, inst_at(m, note)) & traits))
            continue;
        Id copy = inst_copy(m, note);
        m->insts[copy].args[0] = to;
        ring_append(m, SECTION_ANNOTATIONS, copy);
        attach(m, copy);
    }
}

void decoration_add(Module *m, Id id, SpvDecoration decoration)
{
    attach(m, inst_emit(m, SECTION_ANNOTATIONS, SpvOpDecorate, 0, ARGS(id, decoration)));
}

void decorations_remove(Module *m, Id id, uint32_t traits)
{
    if (!has_trait(m, id, traits))
        return;
    m->traits[id] &= ~(TRAITS_OWN | traits);
    for (Id *link = &m->decorations[id]; *link;) {
        Id note = *link;
        uint32_t its_traits = traits_of(m, inst_at(m, note));
        if (its_traits & traits) {
            *link = m->decorations[note];
            inst_remove(m, note);
        } else {
            m->traits[id] |= its_traits;
            link = &m->decorations[note];
        }
    }
}

static bool has_like(const Module *m, Id id, const Inst *wanted)
{
    FOR_DECORATIONS (note, m, id) {
        spend_on_note(m, note);
        const Inst *inst = inst_at(m, note);
        if (inst->op == wanted->op && inst->count == wanted->count &&
            memcmp(inst->args + 1, wanted->args + 1, (inst->count - 1) * sizeof(uint32_t)) == 0)
            return true;
    }
    return false;
}

static bool has_all_of(const Module *m, Id id, Id other)
{
    uint32_t compared = 0;
    FOR_DECORATIONS (note, m, other)
        if (++compared > MOST_COMPARED || !has_like(m, id, inst_at(m, note)))
            return false;
    return true;
}

bool decorations_equal(const Module *m, Id a, Id b)
{
    if ((m->traits[a] ^ m->traits[b]) & TRAITS_OWN)
        return false;
    uint32_t ambiguous = TRAIT_OTHER | TRAIT_NO_WRAP | TRAIT_POINTER_ALIASING;
    return !has_trait(m, a, ambiguous) || (has_all_of(m, a, b) && has_all_of(m, b, a));
}

Id decoration_find(const Module *m, Id id, SpvDecoration decoration)
{
    FOR_DECORATIONS (note, m, id) {
        spend_on_note(m, note);
        if (op_of(m, note) == SpvOpDecorate && m->insts[note].args[1] == decoration)
            return note;
    }
    return 0;
}
