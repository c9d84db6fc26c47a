#include "ir/edit.h"

/* Up to this many operands, the limit on records bounds the memory too. */
enum { FREE_OPERANDS = 32 };

_Noreturn static void fail_too_large(const Module *m)
{
    failure_raise(m->arena->failure, REASON_TOO_LARGE, "optimizing would grow it too much");
}

static inline Id new_record(Module *m)
{
    if (m->count == m->capacity)
        fail_too_large(m);
    Id id = m->count++;
    m->forward[id] = 0;
    m->traits[id] = 0;
    m->decorations[id] = 0;
    m->position[id] = 0;
    m->settled[id] = false;
    m->scratch[id] = 0;
    if (m->lines)
        m->lines[id] = 0;
    if (has_debug_info(m))
        m->sites[id] = (DebugSite){0};
    m->insts[id] = (Inst){.next = id, .prev = id};
    return id;
}

static inline void assign(Module *m, Inst *inst, SpvOp op, Args args)
{
    if (args.count > FREE_OPERANDS) {
        if (args.count > MAX_OPERANDS)
            fail_too_large(m);
        module_spend(m, 2 * (uint64_t)args.count, "long instructions");
    }
    if (args.count > inst->count || !inst->args)
        inst->args = ARENA_ARRAY(m->arena, uint32_t, args.count);
    /* Forwards, since they may be its own later args. */
    for (uint32_t i = 0; i < args.count; i++)
        inst->args[i] = args.words[i];

    const OpInfo *info = &grammar_ops[op];
    bool ends_in_ids = args.count > info->fixed && (info->tail[0] == 'I' || info->tail[0] == 'i');
    module_note_op(m, op);
    inst->op = op;
    inst->count = args.count;
    inst->id_end = ends_in_ids ? args.count : info->id_end;
    inst->holes = info->holes;
    if (ends_in_ids)
        inst->holes |= (1U << info->fixed) - (1U << info->id_end);
}

Args args_join(Module *m, Args head, Args tail)
{
    uint32_t *words = ARENA_ARRAY(m->temp, uint32_t, head.count + tail.count);
    for (uint32_t i = 0; i < head.count; i++)
        words[i] = head.words[i];
    for (uint32_t i = 0; i < tail.count; i++)
        words[head.count + i] = tail.words[i];
    return (Args){words, head.count + tail.count};
}

Id inst_reserve(Module *m)
{
    Id id = new_record(m);
    m->insts[id].args = m->insts[0].args;
    return id;
}

void inst_reserve_many(Module *m, uint32_t count)
{
    if (count > m->capacity - m->count)
        fail_too_large(m);
    memset(m->scratch + m->count, 0, count * sizeof *m->scratch);
    if (has_debug_info(m))
        memset(m->sites + m->count, 0, count * sizeof *m->sites);
    module_add_records(m, count);
}

Id inst_create(Module *m, SpvOp op, Id type, Args args)
{
    Id id = new_record(m);
    m->insts[id].type = type;
    assign(m, inst_at(m, id), op, args);
    return id;
}

Id inst_copy(Module *m, Id original)
{
    Id id = new_record(m);
    const Inst *source = inst_at(m, original);
    Inst *inst = inst_at(m, id);
    *inst = *source;
    inst->next = inst->prev = id;
    inst->args = ARENA_ARRAY(m->arena, uint32_t, source->count);
    for (uint32_t i = 0; i < source->count; i++)
        inst->args[i] = source->args[i];
    if (m->lines)
        m->lines[id] = m->lines[original];
    if (has_debug_info(m))
        m->sites[id] = (DebugSite){.at = m->sites[original].at,
                                   .declarations = m->sites[original].declarations};
    m->traits[id] = m->traits[original];
    return id;
}

Id inst_emit(Module *m, Id before, SpvOp op, Id type, Args args)
{
    Id id = inst_create(m, op, type, args);
    ring_insert_before(m, before, id);
    if (m->lines && op_of(m, before) != SpvOpLabel)
        m->lines[id] = m->lines[before];
    if (has_debug_info(m))
        m->sites[id].at = m->sites[op_of(m, before) == SpvOpLabel ? m->insts[id].prev : before].at;
    return id;
}

void inst_rewrite(Module *m, Id id, SpvOp op, Args args)
{
    assign(m, inst_at(m, id), op, args);
    m->settled[id] = false;
}

void inst_replace(Module *m, Id id, Id replacement)
{
    replacement = resolve(m, replacement);
    if (replacement == id || !replacement)
        module_reject(m, id, OUT_OF_REACH);
    if (has_debug_info(m))
        debug_replace(m, id, replacement);
    m->forward[id] = replacement;
    inst_remove(m, id);
}

Function *function_create(Module *m, Id type)
{
    if (m->function_count >= m->function_capacity) {
        m->function_capacity = 2 * m->function_count + 1;
        m->functions = memcpy(ARENA_ARRAY(m->arena, Function, m->function_capacity), m->functions,
                              m->function_count * sizeof(Function));
    }
    const Inst *signature = inst_at(m, type);
    Id id =
        inst_create(m, SpvOpFunction, signature->args[0], ARGS(SpvFunctionControlMaskNone, type));
    Id end = inst_create(m, SpvOpFunctionEnd, 0, NO_ARGS);
    m->insts[id].owner = SECTION_GLOBALS;
    m->insts[end].owner = id;
    for (uint32_t i = 1; i < signature->count; i++)
        ring_append(m, id, inst_create(m, SpvOpFunctionParameter, signature->args[i], NO_ARGS));
    m->position[id] = m->function_count;
    m->functions[m->function_count] = (Function){.id = id, .end = end};
    return &m->functions[m->function_count++];
}

void block_append(Module *m, Function *function, Id label)
{
    m->insts[label].owner = function->id;
    list_push(m->arena, &function->labels, label);
    function->cfg_current = false;
}

Id block_create(Module *m, Function *function)
{
    Id label = inst_create(m, SpvOpLabel, 0, NO_ARGS);
    block_append(m, function, label);
    return label;
}

void block_move_tail(Module *m, Id first, Id label)
{
    if (has_debug_info(m))
        debug_move_tail(m, first, label);
    Inst *insts = m->insts;
    Id source = insts[first].owner;
    Id last = insts[source].prev;
    for (Id id = first; id != source; id = insts[id].next)
        insts[id].owner = label;
    insts[source].prev = insts[first].prev;
    insts[insts[first].prev].next = source;
    insts[first].prev = insts[label].prev;
    insts[insts[label].prev].next = first;
    insts[last].next = label;
    insts[label].prev = last;
}

inline void interface_filter(Module *m, Id entry_point, VariableFilter *stays, const void *context)
{
    Inst *entry = inst_at(m, entry_point);
    uint32_t kept = 2;
    for (uint32_t i = 2; i < entry->id_end; i++)
        if (stays(m, entry->args[i], context))
            entry->args[kept++] = entry->args[i];
    uint32_t name_words = entry->count - entry->id_end;
    memmove(entry->args + kept, entry->args + entry->id_end, name_words * sizeof(uint32_t));
    entry->id_end = kept;
    entry->count = kept + name_words;
}

static bool is_still_global(const Module *m, Id variable, const void *context)
{
    (void)context;
    return is_present(m, variable) && is_global(m, variable);
}

void interface_drop_non_globals(Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            interface_filter(m, id, is_still_global, NULL);
}
