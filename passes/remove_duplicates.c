/*
 * remove-duplicates: declares each capability, extension, import, decoration, type and constant
 * once. Two types are one only if their decorations are the same, so layouts stay apart. Structs
 * must have the same names too, which reflection reports. Keeps the CFG.
 */
#include <stdlib.h>

#include "passes/key_table.h"
#include "passes/pass.h"

/* In the scratch table, a global has the chain of its names, and this bit. */
enum { DECLARED_AHEAD = 1 };

enum { FIRST_NAMES = 64 };

typedef struct Merger {
    Module *m;
    KeyTable seen;
    KeyTable notes; /* names and decorations, without their target */
    Chains names;
    List key;
} Merger;

static Args key_of(Merger *merger, Id id, uint32_t first_arg)
{
    const Inst *inst = inst_at(merger->m, id);
    merger->key.count = 0;
    list_push_all(merger->m->temp, &merger->key, ARGS(inst->op, inst->type, inst->count));
    list_push_all(merger->m->temp, &merger->key, args_from(inst, first_arg));
    return list_args(&merger->key);
}

static void merge_preamble(Merger *merger)
{
    Module *m = merger->m;
    FOR_RING (id, m, SECTION_PREAMBLE) {
        Id first = key_table_enter(m, &merger->seen, key_of(merger, id, 0), id);
        if (first != id)
            inst_replace(m, id, first);
    }
    m->glsl_import = resolve(m, m->glsl_import);
}

static void merge_decorations(Merger *merger)
{
    Module *m = merger->m;
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        if (key_table_enter(m, &merger->seen, key_of(merger, id, 0), id) != id)
            inst_remove(m, id);
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++)
        while (m->decorations[id] && op_of(m, id) != SpvOpNop &&
               op_of(m, m->decorations[id]) == SpvOpNop)
            m->decorations[id] = m->decorations[m->decorations[id]];
}

static bool is_name(SpvOp op)
{
    return op == SpvOpName || op == SpvOpMemberName;
}

static void index_globals(Merger *merger)
{
    Module *m = merger->m;
    FOR_RING (id, m, SECTION_DEBUG) {
        Id target = is_name(op_of(m, id)) ? m->insts[id].args[0] : 0;
        if (op_of(m, target) == SpvOpTypeStruct)
            chain_push(m->temp, &merger->names, &m->scratch[target], id);
    }
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpTypeForwardPointer)
            m->scratch[m->insts[id].args[0]] |= DECLARED_AHEAD;
}

static int compare_ids(const void *a, const void *b)
{
    Id left = *(const Id *)a, right = *(const Id *)b;
    return (left > right) - (left < right);
}

/* For each name and decoration, the first in the module that says the same; sorted. */
static List notes_on(Merger *merger, Id id)
{
    Module *m = merger->m;
    List notes = {0};
    FOR_DECORATIONS (note, m, id)
        list_push(m->temp, &notes, note);
    FOR_CHAIN (name, &merger->names, m->scratch[id] & ~DECLARED_AHEAD)
        list_push(m->temp, &notes, name);
    for (Id *note = notes.items, left = notes.count; left; note++, left--)
        *note = key_table_enter(m, &merger->notes, key_of(merger, *note, 1), *note);
    if (notes.count > 1)
        qsort(notes.items, notes.count, sizeof(Id), compare_ids);
    return notes;
}

/* A pointer that is declared ahead stays, since the types before it have been compared already. */
static void merge_globals(Merger *merger)
{
    Module *m = merger->m;
    FOR_RING (id, m, SECTION_GLOBALS) {
        const OpInfo *info = info_of(m, id);
        if ((info->kind != KIND_TYPE && info->kind != KIND_CONSTANT) ||
            !(info->flags & OP_HAS_RESULT))
            continue;
        Inst *inst = inst_at(m, id);
        inst->type = resolve(m, inst->type);
        resolve_args(m, inst);
        List notes = notes_on(merger, id);
        key_of(merger, id, 0);
        list_push_all(m->temp, &merger->key, list_args(&notes));
        Id first = key_table_enter(m, &merger->seen, list_args(&merger->key), id);
        if (first != id && !(m->scratch[id] & DECLARED_AHEAD))
            inst_replace(m, id, first);
    }
}

/* Passes expect no type or import to have been replaced. A name or decoration goes with its
 * target instead. */
static void update_users(Module *m)
{
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        Inst *inst = inst_at(m, id);
        bool has_target = inst->owner == SECTION_ANNOTATIONS || is_name(inst->op);
        inst->type = resolve(m, inst->type);
        FOR_ID_ARGS (arg, inst)
            if (!has_target || arg != inst->args)
                resolve_arg(m, inst, arg);
    }
    for (Id id = FIRST_INSTRUCTION; module_may_have(m, SpvOpCopyLogical) && id < m->count; id++)
        if (op_of(m, id) == SpvOpCopyLogical && type_of(m, operand(m, id, 0)) == type_of(m, id))
            inst_rewrite(m, id, SpvOpCopyObject, args_from(inst_at(m, id), 0));
}

void remove_duplicates(Job *job)
{
    Module *m = job->m;
    Merger merger = {.m = m, .names = {list_with_room(m->temp, FIRST_NAMES)}};
    merge_preamble(&merger);
    merge_decorations(&merger);
    index_globals(&merger);
    merge_globals(&merger);
    update_users(m);
    /* Both tables know instructions by their old types. */
    intern_globals(&(Job){.m = m});
    job->values = (ValueTable){0};
}
