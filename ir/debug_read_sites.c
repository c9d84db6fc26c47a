/* Gives each instruction its location, each pointer its declarations, and each block its events. */
#include "ir/debug.h"
#include "ir/debug_reader.h"
#include "ir/types.h"

enum { OPERATION_DEREF = 0 };

typedef struct SiteReader {
    Module *m;
    const DebugInput *input;
    DebugFrame **frames; /* by number; NULL until there is one */
    bool *has_had_value; /* by number */
    DebugLocation at;    /* in force */
    Id next;             /* the first record that has not been passed */
    Id function;
    Id label;  /* of the open block, or 0 */
    Id latest; /* its last instruction so far */
} SiteReader;

typedef struct Operands {
    const uint32_t *numbers;
    uint32_t count;
} Operands;

static Operands operands_at(const SiteReader *r, uint32_t offset, uint32_t least)
{
    Operands operands = {debug_operands(r->input, offset),
                         (r->input->words[offset] >> 16) - DEBUG_OPERAND_WORD};
    if (operands.count < least)
        debug_refuse(r->m->arena);
    return operands;
}

static bool is_global_of_kind(const SiteReader *r, uint32_t number, DebugOp op)
{
    const uint32_t *words = r->input->words + r->input->offsets[number];
    return r->input->offsets[number] && op_is_extended(words[0] & SpvOpCodeMask) &&
           words[DEBUG_OP_WORD] == op;
}

static Operands operands_of(const SiteReader *r, uint32_t number, DebugOp op, uint32_t least)
{
    if (!is_global_of_kind(r, number, op))
        debug_refuse(r->m->arena);
    return operands_at(r, r->input->offsets[number], least);
}

static bool constant_of(const SiteReader *r, uint32_t number, uint32_t *value)
{
    const uint32_t *words = r->input->words + r->input->offsets[number];
    if (!r->input->offsets[number] || (words[0] & SpvOpCodeMask) != SpvOpConstant)
        return false;
    *value = words[3];
    return true;
}

/* The frame that operand `index` names, if there is such an operand. */
static DebugFrame *frame_at(const SiteReader *r, Operands operands, uint32_t index)
{
    if (index >= operands.count)
        return NULL;
    if (!r->frames || !r->frames[operands.numbers[index]])
        debug_refuse(r->m->arena);
    return r->frames[operands.numbers[index]];
}

static void read_global(SiteReader *r, uint32_t offset)
{
    Module *m = r->m;
    const uint32_t *words = r->input->words + offset;
    uint32_t number = words[DEBUG_RESULT_WORD];
    if (words[DEBUG_OP_WORD] == DEBUG_INLINED_AT) {
        Operands call = operands_at(r, offset, 2);
        if (!r->frames)
            r->frames = ARENA_ZEROED(m->temp, DebugFrame *, r->input->bound);
        r->frames[number] =
            debug_frame_create(m, call.numbers[0], call.numbers[1], frame_at(r, call, 2));
    } else if (words[DEBUG_OP_WORD] == DEBUG_GLOBAL_VARIABLE) {
        Operands operands = operands_at(r, offset, DEBUG_MEMORY_OPERAND + 2);
        Id variable = r->input->records[operands.numbers[DEBUG_MEMORY_OPERAND]];
        if (op_of(m, variable) == SpvOpVariable)
            debug_declare(m, variable, (DebugPart){number, .is_global = true}, (DebugLocation){0});
    }
}

/* A line and a scope end with their block. A label has those of its first instruction. */
static void pass_records(SiteReader *r, Id last)
{
    Module *m = r->m;
    for (; r->next <= last; r->next++) {
        Id id = r->next;
        SpvOp op = op_of(m, id);
        if (op == SpvOpFunction) {
            r->function = id;
        } else if (op == SpvOpLabel) {
            r->label = r->latest = id;
            r->at = (DebugLocation){0};
        } else if (r->label && op != SpvOpLine && op != SpvOpNoLine) {
            m->sites[id].at = r->at;
            if (!m->sites[r->label].at.line)
                m->sites[r->label].at = r->at;
            r->latest = id;
            r->label = grammar_ops[op].kind == KIND_TERMINATOR ? 0 : r->label;
        }
    }
}

static bool only_dereferences(const SiteReader *r, Operands expression)
{
    uint32_t code = 0;
    return expression.count == 1 &&
           constant_of(r, operands_of(r, expression.numbers[0], DEBUG_OPERATION, 1).numbers[0],
                       &code) &&
           code == OPERATION_DEREF;
}

/* A global is named so that it can be found from any copy of a function. */
static DebugValue value_of(const SiteReader *r, uint32_t number)
{
    const Module *m = r->m;
    Id id = r->input->records[number];
    uint32_t bits = 0;
    if (!is_global(m, id) && (id < r->function || id > function_of(m, r->function)->end))
        return (DebugValue){0};
    if (id || !constant_of(r, number, &bits))
        return (DebugValue){id, .of_input = id && is_global(m, id)};
    uint32_t type = r->input->words[r->input->offsets[number] + 1];
    if (type >= r->input->bound)
        debug_refuse(m->arena);
    return debug_recipe(m, SpvOpConstant, (DebugValue){r->input->records[type], .of_input = true},
                        0, &(DebugValue){.id = bits}, 1);
}

static bool is_memory(const Module *m, Id id)
{
    SpvStorageClass storage = type_storage(m, type_of(m, id));
    return storage != SpvStorageClassMax && storage != SpvStorageClassPhysicalStorageBuffer;
}

/* A DebugDeclare or a DebugValue. Either may stand for the other: the first may name a parameter
 * that is a value, and the second may dereference a variable. */
static void read_variable(SiteReader *r, Operands operands, bool is_declare)
{
    Module *m = r->m;
    Operands variable =
        operands_of(r, operands.numbers[0], DEBUG_LOCAL_VARIABLE, DEBUG_PARENT_OPERAND + 1);
    Operands expression = operands_of(r, operands.numbers[2], DEBUG_EXPRESSION, 0);
    DebugEvent event = {.expression = expression.count ? operands.numbers[2] : 0,
                        .part.variable = operands.numbers[0],
                        .at = r->at};
    event.at.scope = r->at.scope ? r->at.scope : variable.numbers[DEBUG_PARENT_OPERAND];
    bool is_named = true;
    for (uint32_t i = 3, index = 0; is_named && i < operands.count; i++)
        is_named =
            constant_of(r, operands.numbers[i], &index) && debug_part_push(&event.part, index);

    Id target = r->input->records[operands.numbers[1]];
    if (!is_memory(m, target)) {
        event.value = is_named ? value_of(r, operands.numbers[1]) : (DebugValue){0};
    } else if (is_named && (is_declare ? !expression.count : only_dereferences(r, expression))) {
        debug_declare_at(m, r->latest, value_of(r, operands.numbers[1]), event.part, event.at);
        if (!r->has_had_value[event.part.variable] || is_global(m, target))
            return;
        event.kind = DEBUG_SHOWN; /* the memory takes over from a value */
    }
    r->has_had_value[event.part.variable] = true;
    if (r->label)
        debug_events_append(m, r->latest, debug_event_create(m, &event));
}

static void read_local(SiteReader *r, uint32_t offset)
{
    DebugOp op = r->input->words[offset + DEBUG_OP_WORD];
    if (op == DEBUG_LINE) {
        operands_at(r, offset, DEBUG_LINE_OPERANDS);
        r->at.line = offset;
    } else if (op == DEBUG_NO_LINE) {
        r->at.line = 0;
    } else if (op == DEBUG_SCOPE) {
        Operands operands = operands_at(r, offset, 1);
        r->at = (DebugLocation){r->at.line, operands.numbers[0], frame_at(r, operands, 1)};
    } else if (op == DEBUG_NO_SCOPE) {
        r->at = (DebugLocation){.line = r->at.line};
    } else if (op == DEBUG_FUNCTION_DEFINITION) {
        Operands operands = operands_at(r, offset, 2);
        if (r->input->records[operands.numbers[1]] == r->function)
            r->m->sites[r->function].at.scope = operands.numbers[0];
    } else {
        read_variable(r, operands_at(r, offset, 3), op == DEBUG_DECLARE);
    }
}

void debug_read_sites(Module *m, const List *in_functions)
{
    SiteReader r = {.m = m, .input = m->debug_input, .next = m->functions[0].id};
    r.has_had_value = ARENA_ZEROED(m->temp, bool, r.input->bound);
    for (uint32_t i = 0; i < r.input->globals.count; i++)
        read_global(&r, r.input->globals.items[i]);
    for (uint32_t i = 0; i < in_functions->count; i += 2) {
        pass_records(&r, in_functions->items[i + 1]);
        read_local(&r, in_functions->items[i]);
    }
    pass_records(&r, m->count - 1);
}
