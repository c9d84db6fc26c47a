#include "ir/debug_globals.h"

#include "ir/constants.h"
#include "ir/traits.h"

enum { DEEPEST_GLOBAL = 16, FLAG_IS_LOCAL = 4 };

Id debug_emit(const DebugGlobals *g, Id before, DebugOp op, Args operands)
{
    Module *m = g->m;
    Id id = inst_reserve(m);
    uint32_t *args = ARENA_ARRAY(m->arena, uint32_t, 2 + operands.count);
    args[0] = g->import;
    args[1] = op;
    for (uint32_t i = 0; i < operands.count; i++)
        args[2 + i] = operands.words[i];
    uint16_t count = 2 + operands.count;
    m->insts[id] = (Inst){SpvOpExtInst, count, count, 1 << 1, args, .type = g->void_type};
    ring_insert_before(m, before, id);
    return id;
}

/* An instruction that ends in text, which stays where it is in the input. */
static Id restore_text(const DebugGlobals *g, uint32_t offset, Id before)
{
    const uint32_t *words = g->input->words + offset;
    SpvOp op = words[0] & SpvOpCodeMask;
    uint32_t leading = grammar_shapes[op].leading;
    Id id = inst_reserve(g->m);
    g->m->insts[id] = (Inst){op, (words[0] >> 16) - leading, .args = (uint32_t *)words + leading};
    ring_insert_before(g->m, before, id);
    return id;
}

DebugValue debug_own_value(const DebugGlobals *g, DebugValue value)
{
    Id id = value.of_input && g->copied_ids ? g->copied_ids[value.id] : value.id;
    return (DebugValue){resolve(g->m, id), .recipe = value.recipe};
}

/* Other widths need a capability, which may have gone with the type. */
static bool can_come_back(const DebugNode *node)
{
    SpvOp op = node->inst.op;
    if (op == SpvOpTypeInt || op == SpvOpTypeFloat)
        return debug_node_arg(node, 0).id == 32;
    if (op == SpvOpTypeMatrix || op == SpvOpTypeArray || op == SpvOpTypeStruct)
        return !node->recipe;
    return op == SpvOpTypeBool || op == SpvOpTypeVector || grammar_ops[op].kind == KIND_CONSTANT ||
           grammar_ops[op].kind == KIND_SPEC_CONSTANT;
}

/* It is told from others like it by its id alone, and gets its decorations back with that. */
static Id put_back(Module *m, Id id, const Inst *old, Id type, Args args)
{
    uint32_t length = 0;
    if (old->op == SpvOpTypeArray && (!constant_index(m, args.words[1], &length) || !length))
        return 0;
    m->insts[id] = *old;
    m->insts[id].type = type;
    memcpy(m->insts[id].args, args.words, args.count * sizeof(uint32_t));
    ring_append(m, SECTION_GLOBALS, id);
    return id;
}

static Id global_within(DebugGlobals *g, DebugValue value, int depth)
{
    Module *m = g->m;
    value = debug_own_value(g, value);
    if (debug_is_spoiled(g, value.id))
        return 0;
    if (value.id && is_present(m, value.id))
        return is_global(m, value.id) ? value.id : 0;
    DebugNode node = debug_node(m, g->sites, value);
    const Inst *inst = &node.inst;
    if (depth == DEEPEST_GLOBAL || !can_come_back(&node))
        return 0;
    module_spend(m, 1 + inst->count, "debug information");
    bool is_type = grammar_ops[inst->op].kind == KIND_TYPE;
    Id type = is_type ? 0 : global_within(g, debug_node_type(&node), depth + 1);
    if (!is_type && info_of(m, type)->kind != KIND_TYPE)
        return 0;
    uint32_t *words = ARENA_ARRAY(m->temp, uint32_t, inst->count);
    for (uint32_t i = 0; i < inst->count; i++) {
        DebugValue arg = debug_node_arg(&node, i);
        words[i] = debug_node_has_id(&node, i) ? global_within(g, arg, depth + 1) : arg.id;
        if (debug_node_has_id(&node, i) &&
            (!words[i] || type_is_pointer(m, words[i]) || has_trait(m, words[i], TRAIT_UNCOPYABLE)))
            return 0;
    }
    Args args = {words, inst->count};
    if (value.id && (is_type ? inst->op > SpvOpTypeVector : inst->op >= SpvOpSpecConstantTrue))
        return put_back(m, value.id, inst, type, args);
    Id id = intern(m, inst->op, type, args);
    if (value.id)
        m->forward[value.id] = id;
    return id;
}

Id debug_global_for(DebugGlobals *g, DebugValue value)
{
    return global_within(g, value, 0);
}

static Id info_none(DebugGlobals *g)
{
    if (!g->none)
        g->none = debug_emit(g, g->m->insts[g->last_before].next, DEBUG_INFO_NONE, NO_ARGS);
    return g->none;
}

/* Inlined calls are written from their frames. */
static bool is_made_anew(const uint32_t *words)
{
    return words[DEBUG_OP_WORD] == DEBUG_INLINED_AT ||
           words[DEBUG_OP_WORD] == DEBUG_INLINED_VARIABLE;
}

Id debug_first_id_for(DebugGlobals *g, uint32_t number)
{
    Module *m = g->m;
    const DebugInput *input = g->input;
    Id record = input->records[number];
    Id id = record ? debug_global_for(g, (DebugValue){record, .of_input = true}) : 0;
    const uint32_t *words = input->words + input->offsets[number];
    SpvOp op = id || !input->offsets[number] ? SpvOpNop : words[0] & SpvOpCodeMask;
    if (op == SpvOpString) {
        id = restore_text(g, input->offsets[number], m->insts[SECTION_DEBUG].next);
    } else if (op == SpvOpConstant && words[1] < input->bound && input->records[words[1]]) {
        Id type = debug_id_for(g, words[1]);
        id = info_of(m, type)->kind == KIND_TYPE ? intern(m, op, type, ARGS(words[3])) : 0;
    } else if (op_is_extended(op) && !is_made_anew(words)) {
        id = inst_reserve(m);
    }
    return g->ids[number] = id ? id : info_none(g);
}

static void restore_global(DebugGlobals *g, const uint32_t *words)
{
    Module *m = g->m;
    uint16_t count = (words[0] >> 16) - 3;
    uint32_t *args = ARENA_ARRAY(m->arena, uint32_t, count);
    args[0] = g->import;
    args[1] = words[DEBUG_OP_WORD];
    for (uint32_t i = 2; i < count; i++)
        args[i] = debug_id_for(g, words[3 + i]);
    Id id = debug_id_for(g, words[DEBUG_RESULT_WORD]);
    m->insts[id] =
        (Inst){words[0] & SpvOpCodeMask, count, count, 1 << 1, args, .type = g->void_type};
    ring_append(m, SECTION_GLOBALS, id);
    if (args[1] == DEBUG_EXPRESSION && count == 2)
        g->empty_expression = id;
}

static bool has_extension(const Module *m, const char *name)
{
    FOR_RING (id, m, SECTION_PREAMBLE)
        if (op_of(m, id) == SpvOpExtension && strcmp(inst_string(inst_at(m, id), 0), name) == 0)
            return true;
    return false;
}

static void restore_preamble(DebugGlobals *g)
{
    Module *m = g->m;
    const DebugInput *input = g->input;
    Id before = m->insts[SECTION_PREAMBLE].next;
    while (op_of(m, before) == SpvOpCapability || op_of(m, before) == SpvOpExtension)
        before = m->insts[before].next;
    for (uint32_t i = 0; i < input->extensions.count; i++)
        if (!has_extension(m, (const char *)&input->words[input->extensions.items[i] + 1]))
            restore_text(g, input->extensions.items[i], before);
    g->import = restore_text(g, input->import, before);
}

DebugGlobals debug_globals_restore(Module *m, const Id *copied_ids)
{
    const DebugInput *input = m->debug_input;
    DebugGlobals g = {m,
                      input,
                      m->sites,
                      m->count,
                      copied_ids,
                      .ids = ARENA_ZEROED(m->temp, Id, input->bound),
                      .frames = ARENA_ZEROED(m->temp, Id, m->frame_count)};
    m->sites = NULL;
    g.void_type = type_of(m, operand(m, m->insts[SECTION_ENTRIES].next, 1));
    g.uint_type = intern(m, SpvOpTypeInt, 0, ARGS(32, 0));
    g.last_before = m->insts[SECTION_GLOBALS].prev;
    restore_preamble(&g);
    for (uint32_t i = 0; i < input->globals.count; i++)
        if (!is_made_anew(input->words + input->globals.items[i]))
            restore_global(&g, input->words + input->globals.items[i]);
    return g;
}

Id debug_constant(const DebugGlobals *g, uint32_t value)
{
    return intern(g->m, SpvOpConstant, g->uint_type, ARGS(value));
}

Id debug_frame_id(DebugGlobals *g, const DebugFrame *frame)
{
    if (!g->frames[frame->index]) {
        Id args[3] = {frame->line ? debug_id_for(g, frame->line) : debug_constant(g, 0)};
        args[1] = debug_id_for(g, frame->scope);
        args[2] = frame->caller ? debug_frame_id(g, frame->caller) : 0;
        g->frames[frame->index] =
            debug_emit(g, SECTION_GLOBALS, DEBUG_INLINED_AT, (Args){args, args[2] ? 3 : 2});
    }
    return g->frames[frame->index];
}

Id debug_expression_id(DebugGlobals *g, uint32_t number)
{
    if (!number && !g->empty_expression)
        g->empty_expression = debug_emit(g, SECTION_GLOBALS, DEBUG_EXPRESSION, NO_ARGS);
    return number ? debug_id_for(g, number) : g->empty_expression;
}

Id debug_variable_id(DebugGlobals *g, const DebugPart *part)
{
    Id id = debug_id_for(g, part->variable);
    uint32_t *global = g->m->insts[id].args + 2;
    if (g->m->insts[id].args[1] != DEBUG_GLOBAL_VARIABLE)
        return id;
    global[DEBUG_MEMORY_OPERAND] = info_none(g);
    Args shared = {global, DEBUG_PARENT_OPERAND + 1};
    return g->ids[part->variable] =
               debug_emit(g, SECTION_GLOBALS, DEBUG_LOCAL_VARIABLE,
                          args_join(g->m, shared, ARGS(debug_constant(g, FLAG_IS_LOCAL))));
}

Id debug_memory_of(DebugGlobals *g, uint32_t variable)
{
    uint32_t number = debug_operands(g->input, g->input->offsets[variable])[DEBUG_MEMORY_OPERAND];
    return debug_global_for(g, (DebugValue){g->input->records[number], .of_input = true});
}
