#include "passes/needs.h"

#include "ir/constants.h"
#include "ir/requirements.h"
#include "passes/need_facts.h"

/* `operands` are the words that follow the opcode or enumerant. */
static void note(Needs *needs, uint32_t kind, uint32_t value, Args operands)
{
    const Requirement *row = requirement_of(kind, value);
    if (!row) {
        needs->facts |= FACT_UNKNOWN;
        return;
    }
    needs->in_use[row - requirements] = true;
    for (const EnumOperand *at = enum_operands(row); at->kind && at->position < operands.count;
         at++) {
        uint32_t word = operands.words[at->position];
        uint32_t next = at->position + 1;
        if (at->is_id &&
            (word >= needs->m->count || !constant_index(needs->m, resolve(needs->m, word), &word)))
            needs->facts |= FACT_UNKNOWN;
        else if (!at->is_mask)
            note(needs, at->kind, word, (Args){operands.words + next, operands.count - next});
        else
            for (; word; word &= word - 1)
                note(needs, at->kind, word & -word, NO_ARGS);
    }
}

static bool is_written(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return is_present(m, id) && inst->op != OP_KEPT_NOP &&
           (inst->owner != SECTION_ANNOTATIONS || !inst->count || is_present(m, inst->args[0]));
}

Needs needs_find(Module *m)
{
    Needs needs = {m, ARENA_ZEROED(m->temp, bool, requirement_count), 0};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (!is_written(m, id) || info_of(m, id)->kind == KIND_PREAMBLE)
            continue;
        note(&needs, REQUIREMENT_OF_OPCODE, op_of(m, id), args_from(inst_at(m, id), 0));
        needs.facts |= facts_of(m, id);
    }
    return needs;
}

/* A module may declare a thing any number of times, and each one asks about all the others. */
static Id next_in_preamble(const Module *m, Id id)
{
    module_spend(m, 4, "capabilities");
    return m->insts[id].next;
}

#define FOR_PREAMBLE(id, m)                                                                        \
    for (Id id = SECTION_PREAMBLE; (id = next_in_preamble(m, id)) != SECTION_PREAMBLE;)

static bool declares_capability(const Module *m, uint32_t capability)
{
    FOR_PREAMBLE (id, m)
        if (op_of(m, id) == SpvOpCapability && m->insts[id].args[0] == capability)
            return true;
    return false;
}

/* Whether an OpExtension or OpExtInstImport has a name that starts so. */
static bool declares(const Module *m, SpvOp op, const char *start)
{
    FOR_PREAMBLE (id, m)
        if (op_of(m, id) == op &&
            strncmp(inst_string(inst_at(m, id), 0), start, strlen(start)) == 0)
            return true;
    return false;
}

static bool enables_something(const Needs *needs, uint32_t capability)
{
    module_spend(needs->m, requirement_count, "capabilities");
    for (uint32_t r = 0; r < requirement_count; r++)
        for (uint32_t i = 0; needs->in_use[r] && i < requirements[r].capability_count; i++)
            if (required_capability(&requirements[r], i) == capability)
                return true;
    return false;
}

bool needs_capability(const Needs *needs, uint32_t capability)
{
    if (capability == SpvCapabilityShader || (needs->facts & facts_that_need(capability)) ||
        enables_something(needs, capability))
        return true;
    const Requirement *row = requirement_of(REQUIREMENT_OF_CAPABILITY, capability);
    if (!row)
        return !declares_capability(needs->m, SpvCapabilityShader); /* it may imply that */
    for (uint32_t i = 0; i < row->capability_count; i++)
        if (!declares_capability(needs->m, required_capability(row, i)) &&
            needs_capability(needs, required_capability(row, i)))
            return true;
    return false;
}

bool needs_vulkan_memory_model(const Needs *needs)
{
    return needs_capability(needs, SpvCapabilityVulkanMemoryModel) ||
           declares_capability(needs->m, SpvCapabilityCooperativeMatrixKHR);
}

bool needs_non_semantic_extension(const Module *m)
{
    return !version_at_least(m, 6) && declares(m, SpvOpExtInstImport, "NonSemantic.");
}

static bool grammar_has_extension(const char *name)
{
    return requirement_extension_index(name) < requirement_extension_count;
}

/* An extension that the grammar lacks may be what enables a thing that has none of its own. */
static bool may_enable(const Module *m, const char *name, const Requirement *row)
{
    if (!row)
        return !grammar_has_extension(name);
    if (row->extension_count == 0 || version_at_least(m, row->core_from))
        return false;
    bool enabled = false;
    for (uint32_t i = 0; i < row->extension_count; i++) {
        const char *listed = requirement_extensions[required_extension(row, i)];
        if (strcmp(listed, name) == 0)
            return true;
        enabled |= declares(m, SpvOpExtension, listed);
    }
    return !enabled && !grammar_has_extension(name);
}

bool needs_extension(const Needs *needs, const char *name)
{
    const Module *m = needs->m;
    if (strcmp(name, NON_SEMANTIC_EXTENSION) == 0)
        return needs_non_semantic_extension(m);
    if (declares(m, SpvOpExtInstImport, name) ||
        (strstr(name, "SPV_AMD_gpu_shader_") && (needs->facts & FACTS_16_BIT)) ||
        ((needs->facts & FACT_UNKNOWN) && may_enable(m, name, NULL)))
        return true;
    FOR_PREAMBLE (id, m)
        if (op_of(m, id) == SpvOpCapability &&
            may_enable(m, name, requirement_of(REQUIREMENT_OF_CAPABILITY, m->insts[id].args[0])))
            return true;
    for (uint32_t r = 0; r < requirement_count; r++)
        if (needs->in_use[r] && may_enable(m, name, &requirements[r]))
            return true;
    return false;
}
