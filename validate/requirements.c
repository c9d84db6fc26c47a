/* Each opcode and enumerant exists, and has the capability, extension or version that it needs. */
#include "ir/requirements.h"

#include <stdio.h>

#include "ir/edit.h"
#include "validate/rules.h"

enum { REMEMBERED = 256 };

typedef struct Walk {
    const Validator *v;
    Id id;
    const Requirement *allowed[REMEMBERED]; /* spares most searches of the table */
} Walk;

_Noreturn static void refuse_lack(const Walk *walk, const Requirement *row, const char *need,
                                  const char *name)
{
    if (row->kind == REQUIREMENT_OF_OPCODE)
        REFUSE(walk->v, walk->id, "it needs %s%s", need, name);
    REFUSE(walk->v, walk->id, "%s %s needs %s%s", requirement_kinds[row->kind],
           requirement_names + row->name, need, name);
}

/* Where the specifications ask for less than the grammar says. */
static bool needs_no_capability(const Validator *v, const Requirement *row)
{
    switch (row->kind) {
    case REQUIREMENT_OF_OPCODE:
        return row->value >= SpvOpGroupIAddNonUniformAMD &&
               row->value <= SpvOpGroupSMaxNonUniformAMD &&
               has_extension(v, "SPV_AMD_shader_ballot");
    case REQUIREMENT_OF_BUILT_IN: /* compilers declare these in gl_PerVertex, used or not */
        return row->value == SpvBuiltInPointSize || row->value == SpvBuiltInClipDistance ||
               row->value == SpvBuiltInCullDistance;
    case REQUIREMENT_OF_GROUP_OPERATION:
        return row->value <= SpvGroupOperationExclusiveScan &&
               has_extension(v, "SPV_AMD_shader_ballot");
    default:
        return row->kind == REQUIREMENT_OF_CAPABILITY;
    }
}

static void check_capabilities(const Walk *walk, const Requirement *row)
{
    for (uint32_t i = 0; i < row->capability_count; i++)
        if (has_capability(walk->v, required_capability(row, i)))
            return;
    if (row->capability_count && !needs_no_capability(walk->v, row))
        refuse_lack(walk, row,
                    row->capability_count > 1 ? "a capability such as " : "the capability ",
                    grammar_find(GRAMMAR_CAPABILITY, required_capability(row, 0))->name);
}

static bool was_withdrawn(const Module *m, const Requirement *row)
{
    if (row->kind == REQUIREMENT_OF_DECORATION)
        return row->value == SpvDecorationBufferBlock && version_at_least(m, 4);
    return row->kind == REQUIREMENT_OF_OPCODE &&
           ((row->value == SpvOpAtomicCompareExchangeWeak && version_at_least(m, 4)) ||
            (row->value == SpvOpLessOrGreater && version_at_least(m, 6)) ||
            (row->value >= SpvOpImageSparseSampleProjImplicitLod &&
             row->value <= SpvOpImageSparseSampleProjDrefExplicitLod));
}

static void check_version(const Walk *walk, const Requirement *row)
{
    const Validator *v = walk->v;
    if (was_withdrawn(v->m, row))
        refuse_lack(walk, row, "an older version of SPIR-V", "");
    if (row->core_from != NEVER_CORE && version_at_least(v->m, row->core_from))
        return;
    /* An opcode's capability has had this check in its place. */
    if (row->kind == REQUIREMENT_OF_OPCODE && row->capability_count &&
        row->value != SpvOpTerminateInvocation)
        return;
    for (uint32_t i = 0; i < row->extension_count; i++)
        if (v->extensions[required_extension(row, i)])
            return;
    if (row->extension_count)
        refuse_lack(walk, row, "the extension ",
                    requirement_extensions[required_extension(row, 0)]);
    char minor[4];
    snprintf(minor, sizeof minor, "%u", row->core_from);
    if (row->core_from != NEVER_CORE)
        refuse_lack(walk, row, "SPIR-V 1.", minor);
}

static const Requirement *find_allowed(const Walk *walk, uint32_t kind, uint32_t value)
{
    const Requirement *row = requirement_of(kind, value);
    if (!row && walk->v->is_newer)
        failure_raise(walk->v->m->arena->failure, REASON_INSTRUCTION, "%s %u is unknown",
                      requirement_kinds[kind], value);
    REQUIRE(walk->v, walk->id, row, "there is no %s %u", requirement_kinds[kind], value);
    check_capabilities(walk, row);
    check_version(walk, row);
    return row;
}

/* `rest` are the words that follow the opcode or enumerant. */
static const Requirement *check(Walk *walk, uint32_t kind, uint32_t value, Args rest)
{
    const Requirement **slot = &walk->allowed[(value + kind * 41) % REMEMBERED];
    if (!*slot || (*slot)->kind != kind || (*slot)->value != value)
        *slot = find_allowed(walk, kind, value);
    const Requirement *row = *slot;
    if (kind == REQUIREMENT_OF_DECORATION || kind == REQUIREMENT_OF_EXECUTION_MODE)
        REQUIRE(walk->v, walk->id,
                row->may_have_more ? rest.count >= row->parameters : rest.count == row->parameters,
                "%s has the wrong number of operands", requirement_names + row->name);
    for (const EnumOperand *at = enum_operands(row); at->kind && at->position < rest.count; at++) {
        uint32_t word = rest.words[at->position];
        uint32_t next = at->position + 1;
        /* Languages are added to the registry without an extension. */
        if (at->is_id || at->kind == REQUIREMENT_OF_SOURCE_LANGUAGE)
            continue;
        if (!at->is_mask)
            check(walk, at->kind, word, (Args){rest.words + next, rest.count - next});
        for (; at->is_mask && word; word &= word - 1)
            check(walk, at->kind, word & -word, NO_ARGS);
    }
    return row;
}

void validate_requirements(const Validator *v)
{
    Walk walk = {.v = v};
    /* Most opcodes have no enumerants among their operands, so one look settles them. */
    bool is_settled[OP_SLOTS] = {[OP_KEPT_NOP] = true};
    for (walk.id = FIRST_INSTRUCTION; walk.id < v->m->read_count; walk.id++) {
        const Inst *inst = inst_at(v->m, walk.id);
        if (inst->op < OP_SLOTS && is_settled[inst->op])
            continue;
        const Requirement *row = check(&walk, REQUIREMENT_OF_OPCODE, inst->op, args_from(inst, 0));
        if (inst->op < OP_SLOTS)
            is_settled[inst->op] = !enum_operands(row)->kind;
    }
}
