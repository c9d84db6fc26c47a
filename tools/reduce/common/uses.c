#include "tools/reduce/common/uses.h"

#include "tools/reduce/common/repair.h"

/* A scratch entry holds a replacement, and this bit if the value may have lost its last use. */
#define SUSPECT (1U << 31)

bool uses_is_inert(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return inst->type && op_of(m, inst->type) != SpvOpTypeVoid &&
           info_of(m, id)->kind != KIND_OPAQUE;
}

/* Elsewhere a constant may have to be just that constant, as an index into a struct does. */
static bool takes_any_value(const Module *m, Id user, uint32_t index)
{
    const Inst *inst = inst_at(m, user);
    switch (info_of(m, user)->kind) {
    case KIND_PURE:
        return !type_is_pointer(m, inst->type);
    case KIND_TEXTURE:
        return index == 1;
    case KIND_TERMINATOR:
        return true;
    default:
        return inst->op == SpvOpPhi || inst->op == SpvOpFunctionCall ||
               (inst->op == SpvOpStore && index == 1) ||
               (inst->op == SpvOpExtInst && inst->args[0] == m->glsl_import);
    }
}

static bool is_open(const Module *m, Id user, const uint32_t *arg)
{
    Id type = type_of(m, *arg);
    bool is_handle = op_of(m, type) == SpvOpTypeImage || op_of(m, type) == SpvOpTypeSampler ||
                     op_of(m, type) == SpvOpTypeSampledImage;
    if (op_of(m, user) == SpvOpCopyMemorySized)
        return false; /* neither 0 nor 1 is a valid size */
    return op_of(m, *arg) != SpvOpFunction && (is_handle || repair_type_is_plain(m, type)) &&
           (!is_global(m, *arg) || takes_any_value(m, user, arg - m->insts[user].args));
}

static void mark_open_operands(Search *search, Id user)
{
    FOR_ID_ARGS (arg, inst_at(search->m, user))
        if (is_open(search->m, user, arg))
            search->m->scratch[*arg] = true;
}

void uses_search_operands(Search *search, InstructionVisitor *visit)
{
    const Module *m = search->m;
    search_instructions(search, mark_open_operands);
    FOR_RING (id, m, SECTION_GLOBALS)
        if (type_of(m, id) && m->scratch[id])
            visit(search, id);
    FOR_FUNCTIONS (function, m)
        for (uint32_t b = 0; b < function->cfg->count; b++)
            FOR_RING (id, m, function->cfg->blocks[b].label)
                if (m->scratch[id])
                    visit(search, id);
}

bool uses_remove(Module *m, Opportunity opportunity)
{
    if (!is_present(m, opportunity.subject))
        return false;
    FOR_ID_ARGS (arg, inst_at(m, opportunity.subject))
        m->scratch[*arg] |= SUSPECT;
    inst_remove(m, opportunity.subject);
    return true;
}

static Id replacement_of(const Module *m, Id value)
{
    return m->scratch[value] & ~SUSPECT;
}

bool uses_replace(Module *m, Id value, Id replacement)
{
    if (replacement_of(m, replacement))
        replacement = replacement_of(m, replacement);
    if (replacement_of(m, value) || replacement == value)
        return false;
    m->scratch[value] = replacement | SUSPECT;
    return true;
}

static void replace_operands(Search *search, Id user)
{
    const Module *m = search->m;
    FOR_ID_ARGS (arg, inst_at(m, user))
        if (replacement_of(m, *arg) && is_open(m, user, arg))
            *arg = replacement_of(m, *arg);
}

static bool may_go(const Module *m, Id id, bool with_globals)
{
    if (!is_present(m, id))
        return false;
    if (!is_global(m, id))
        return is_in_block(m, id) && uses_is_inert(m, id);
    bool sizes_workgroup =
        op_of(m, id) != SpvOpVariable && decoration_find(m, id, SpvDecorationBuiltIn);
    return with_globals && m->insts[id].owner == SECTION_GLOBALS && op_of(m, id) != SpvOpFunction &&
           !sizes_workgroup;
}

static void remove_unused_suspects(Module *m, bool with_globals)
{
    uint32_t *counts = uses_count(m);
    List unused = {0};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++)
        if ((m->scratch[id] & SUSPECT) && counts[id] == 0)
            list_push(m->temp, &unused, id);
    while (unused.count > 0) {
        Id id = list_pop(&unused);
        if (!may_go(m, id, with_globals))
            continue;
        FOR_ID_ARGS (arg, inst_at(m, id))
            if (--counts[*arg] == 0)
                list_push(m->temp, &unused, *arg);
        if (--counts[type_of(m, id)] == 0)
            list_push(m->temp, &unused, type_of(m, id));
        inst_remove(m, id);
    }
}

/* A global that only dead code used may be just what the fault needs. */
void uses_finish_removing(const Search *search)
{
    remove_unused_suspects(search->m, false);
}

/* A replacement has to pay for its constant, and mostly does so with the globals that it frees. */
void uses_finish_replacing(const Search *search)
{
    search_instructions(&(Search){.m = search->m, .only_function = search->only_function},
                        replace_operands);
    remove_unused_suspects(search->m, !search->only_function);
}
