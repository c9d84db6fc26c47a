#include "passes/global_uses.h"

List list_code(Module *m)
{
    List code = {0};
    FOR_FUNCTIONS (function, m) {
        const Cfg *cfg = cfg_of(m, function);
        for (uint32_t b = 0; b < cfg->count; b++)
            FOR_RING (id, m, cfg->blocks[b].label)
                list_push(m->temp, &code, id);
    }
    return code;
}

void mark_static_uses(Module *m, Id root)
{
    module_clear_scratch(m);
    List work = {0};
    uint64_t steps = m->count / 8;
    list_push(m->temp, &work, root);
    while (work.count) {
        const Cfg *cfg = cfg_of(m, function_of(m, list_pop(&work)));
        for (uint32_t b = 0; b < cfg->count; b++) {
            FOR_RING (id, m, cfg->blocks[b].label) {
                steps += 1 + m->insts[id].id_end;
                FOR_ID_ARGS (arg, inst_at(m, id)) {
                    Id used = resolve(m, *arg);
                    if (!m->scratch[used] && op_of(m, used) == SpvOpFunction)
                        list_push(m->temp, &work, used);
                    m->scratch[used] = true;
                }
            }
        }
    }
    module_spend(m, steps, "entry points");
}

uint32_t member_decoration(const Module *m, Id type, uint32_t member, SpvDecoration wanted)
{
    FOR_DECORATIONS (id, m, type) {
        const Inst *note = inst_at(m, id);
        module_spend(m, 1, "decorations");
        if (note->op == SpvOpMemberDecorate && note->args[2] == wanted &&
            (member == ANY_MEMBER || note->args[1] == member))
            return note->count > 3 ? note->args[3] : 0;
    }
    return UINT32_MAX;
}

Id innermost_type(const Module *m, Id variable)
{
    Id type = type_pointee(m, type_of(m, variable));
    for (int depth = 0; depth < DEEPEST_TYPE && op_of(m, type) == SpvOpTypeArray; depth++)
        type = operand(m, type, 0);
    return type;
}

bool is_qualified(const Module *m, Id variable, SpvDecoration decoration)
{
    return decoration_find(m, variable, decoration) ||
           member_decoration(m, innermost_type(m, variable), ANY_MEMBER, decoration) != UINT32_MAX;
}

/* The NV instructions name their payload by its location. */
static bool may_be_named_by_location(const Module *m, Id variable)
{
    return (module_may_have(m, SpvOpTraceNV) || module_may_have(m, SpvOpTraceMotionNV) ||
            module_may_have(m, SpvOpExecuteCallableNV)) &&
           decoration_find(m, variable, SpvDecorationLocation);
}

bool acts_without_uses(const Module *m, Id variable)
{
    bool has_initializer = m->insts[variable].count > (op_of(m, variable) == SpvOpVariable ? 1 : 2);
    switch (variable_storage(m, variable)) {
    case SpvStorageClassInput:
        return has_trait(m, variable, TRAIT_PER_SAMPLE) ||
               is_qualified(m, variable, SpvDecorationPassthroughNV);
    case SpvStorageClassOutput:
        return has_initializer;
    case SpvStorageClassWorkgroup: /* blocks share their memory, which this one zeroes */
        return has_initializer && (m->features & FEATURE_SHARED_BLOCKS);
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
        return may_be_named_by_location(m, variable);
    default:
        return false;
    }
}

static void mention_operands(Module *m, Id id, uint32_t first)
{
    const Inst *inst = inst_at(m, id);
    m->scratch[inst->type] = true;
    FOR_ID_ARGS (arg, inst)
        if (arg >= inst->args + first)
            m->scratch[resolve(m, *arg)] = true;
}

static void mention_from_outside_globals(Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) != SpvOpEntryPoint)
            mention_operands(m, id, 0);
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        if (is_present(m, m->insts[id].args[0]))
            mention_operands(m, id, 1);
    FOR_FUNCTIONS (function, m) {
        mention_operands(m, function->id, 0);
        FOR_RING (parameter, m, function->id)
            mention_operands(m, parameter, 0);
    }
    List code = list_code(m);
    for (uint32_t i = 0; i < code.count; i++)
        mention_operands(m, code.items[i], 0);
    /* The one way for a global to be used ahead of its definition. */
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpTypeForwardPointer)
            m->scratch[id] = m->scratch[operand(m, id, 0)] = true;
}

static bool exists_for_its_users(const Module *m, Id id)
{
    OpKind kind = info_of(m, id)->kind;
    return (kind == KIND_TYPE || kind == KIND_CONSTANT || op_of(m, id) == SpvOpUndef) &&
           !has_trait(m, id, TRAIT_PINNED);
}

void remove_unused_globals(Module *m, VariableFilter *may_go, const void *context)
{
    module_clear_scratch(m);
    mention_from_outside_globals(m);
    /* Backwards, so that a global goes before its parts are judged. */
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev) {
        if (!m->scratch[id] &&
            (is_variable(m, id) ? may_go(m, id, context) : exists_for_its_users(m, id)))
            inst_remove(m, id);
        else
            mention_operands(m, id, 0);
    }
    interface_drop_non_globals(m);
}

uint32_t decoration_number(const Module *m, Id id, SpvDecoration decoration, uint32_t otherwise)
{
    const Inst *note = inst_at(m, decoration_find(m, id, decoration));
    return note->count > 2 ? note->args[2] : otherwise;
}

Id global_before(Module *m, Id variable, SpvOp op, Id type, Args args)
{
    Id id = inst_emit(m, variable, op, type, args);
    traits_inherit(m, id);
    return id;
}
