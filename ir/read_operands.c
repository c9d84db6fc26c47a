/* Tells ids from literals among the operands that are not fixed. */
#include "ir/reader.h"

typedef struct Cursor {
    Module *m;
    Id id;
    Inst *inst;
    uint32_t at;
} Cursor;

_Noreturn static void reject_count(const Module *m, Id id)
{
    module_reject(m, id, "%s has the wrong number of operands", grammar_op_name(op_of(m, id)));
}

static void take_ids(Cursor *cursor, uint32_t count)
{
    Inst *inst = cursor->inst;
    if (cursor->at > inst->id_end) {
        if (cursor->at > 16)
            failure_raise(cursor->m->arena->failure, REASON_TOO_LARGE,
                          "%s has too many literal operands", grammar_op_name(inst->op));
        inst->holes |= (1U << cursor->at) - (1U << inst->id_end);
    }
    cursor->at += count;
    inst->id_end = cursor->at;
}

static void take_string(Cursor *cursor)
{
    uint32_t end = string_end(cursor->inst, cursor->at);
    if (end == cursor->inst->count)
        module_reject(cursor->m, cursor->id, "a string has no end");
    cursor->at = end + 1;
}

_Noreturn static void refuse_bit(const Cursor *cursor, int kind, uint32_t bit)
{
    Failure *failure = cursor->m->arena->failure;
    const char *op = grammar_op_name(cursor->inst->op);
    const GrammarName *entry = grammar_find(GRAMMAR_FIRST_MASK + kind, bit);
    if (!entry)
        failure_raise(failure, REASON_INSTRUCTION, "operand bit 0x%x of %s is unknown", bit, op);
    failure_raise(failure, REASON_INSTRUCTION, "operand %s of %s is not supported", entry->name,
                  op);
}

static void take_mask(Cursor *cursor, int kind)
{
    for (uint32_t bits = cursor->inst->args[cursor->at++]; bits; bits &= bits - 1) {
        for (const char *p = grammar_mask_operands[kind][__builtin_ctz(bits)]; *p; p++) {
            if (*p == '!' && cursor->m->takes_unreviewed) {
                cursor->m->features |= FEATURE_UNREVIEWED;
                continue;
            }
            if (*p == '?' || *p == '!')
                refuse_bit(cursor, kind, bits & -bits);
            if (cursor->at == cursor->inst->count)
                reject_count(cursor->m, cursor->id);
            if (*p == 'i')
                take_ids(cursor, 1);
            else
                cursor->at++;
        }
    }
}

static void take_tail(Cursor *cursor, const char *tail)
{
    uint32_t count = cursor->inst->count;
    for (; *tail && cursor->at < count; tail++) {
        switch (*tail) {
        case 'i':
            take_ids(cursor, 1);
            break;
        case 'I':
            take_ids(cursor, count - cursor->at);
            break;
        case 'l':
            cursor->at++;
            break;
        case 'L':
            cursor->at = count;
            break;
        case 's':
            take_string(cursor);
            break;
        default:
            take_mask(cursor, *tail - '0');
        }
    }
    if (cursor->at != count)
        reject_count(cursor->m, cursor->id);
}

/* The first arg is an opcode, and the rest are that opcode's. */
static void take_spec_constant_op(Cursor *cursor)
{
    Inst *inst = cursor->inst;
    uint32_t op = inst->args[0];
    bool readable =
        op < grammar_op_limit && grammar_ops[op].kind >= KIND_PURE && !grammar_ops[op].holes;
    if (readable && grammar_ops[op].kind != KIND_PURE && cursor->m->takes_unreviewed)
        cursor->m->features |= FEATURE_UNREVIEWED;
    else if (!readable || grammar_ops[op].kind != KIND_PURE)
        failure_raise(cursor->m->arena->failure, REASON_INSTRUCTION,
                      "%s in OpSpecConstantOp is not supported", grammar_op_name(op));
    const OpInfo *info = &grammar_ops[op];
    if (inst->count <= info->required)
        reject_count(cursor->m, cursor->id);
    take_ids(cursor, info->id_end);
    cursor->at = 1 + info->fixed;
    take_tail(cursor, info->tail);
}

/* Reorders groups of `literals` words and one id, from arg `first` on, to put the ids first. */
static void gather_ids(Module *m, Id id, uint32_t first, uint32_t literals, bool id_leads)
{
    Inst *inst = inst_at(m, id);
    uint32_t words = inst->count - first;
    uint32_t groups = words / (literals + 1);
    if (groups * (literals + 1) != words)
        reject_count(m, id);
    const uint32_t *from =
        memcpy(ARENA_ARRAY(m->temp, uint32_t, words), inst->args + first, words * sizeof(uint32_t));
    uint32_t *ids = inst->args + first;
    uint32_t *rest = ids + groups;
    for (uint32_t i = 0; i < groups; i++, from += literals + 1, rest += literals) {
        ids[i] = from[id_leads ? 0 : literals];
        memcpy(rest, from + id_leads, literals * sizeof(uint32_t));
    }
    inst->id_end = first + groups;
}

static void take_entry_point(Cursor *cursor)
{
    Inst *inst = cursor->inst;
    take_string(cursor);
    size_t name_bytes = (cursor->at - 2) * sizeof(uint32_t);
    uint32_t interface = inst->count - cursor->at;
    void *name = memcpy(arena_alloc(cursor->m->temp, name_bytes), inst->args + 2, name_bytes);
    memmove(inst->args + 2, inst->args + cursor->at, interface * sizeof(uint32_t));
    memcpy(inst->args + 2 + interface, name, name_bytes);
    inst->id_end = 2 + interface;
}

void read_switch(Module *m, Id id, uint32_t value_words)
{
    gather_ids(m, id, 2, value_words, false);
}

void read_extended(Module *m, Id id, Id import)
{
    Cursor cursor = {m, id, inst_at(m, id), info_of(m, id)->fixed};
    const char *set =
        op_of(m, import) == SpvOpExtInstImport ? inst_string(inst_at(m, import), 0) : "";
    const char *operands = "I";
    for (uint32_t i = 0; i < grammar_extended_op_count; i++) {
        const ExtendedOp *op = &grammar_extended_ops[i];
        if (op->number == cursor.inst->args[1] && strcmp(op->set, set) == 0)
            operands = op->operands;
    }
    take_tail(&cursor, operands);
}

void read_tail(Module *m, Id id)
{
    const OpInfo *info = info_of(m, id);
    Cursor cursor = {m, id, inst_at(m, id), info->fixed};
    switch (op_of(m, id)) {
    case SpvOpSpecConstantOp:
        take_spec_constant_op(&cursor);
        break;
    case SpvOpEntryPoint:
        take_entry_point(&cursor);
        break;
    case SpvOpGroupMemberDecorate:
        gather_ids(m, id, 1, 1, true);
        break;
    default:
        take_tail(&cursor, info->tail);
    }
}
