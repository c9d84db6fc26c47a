/* Creating, moving, changing and removing instructions. No edit has to visit their users. */
#ifndef SPVCACHE_IR_EDIT_H
#define SPVCACHE_IR_EDIT_H

#include "ir/debug.h"

typedef struct Args {
    const uint32_t *words;
    uint32_t count;
} Args;

#define ARGS(...)                                                                                  \
    ((Args){(const uint32_t[]){__VA_ARGS__},                                                       \
            sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_ARGS ((Args){NULL, 0})

static inline Args args_from(const Inst *inst, uint32_t first)
{
    return (Args){inst->args + first, inst->count - first};
}

/* `head` followed by `tail`, in temporary memory. */
Args args_join(Module *m, Args head, Args tail);

/* An id for an instruction to come, which is an OpNop until then. */
Id inst_reserve(Module *m);

/* The next `count` ids, whose records the caller must then fill in whole. */
void inst_reserve_many(Module *m, uint32_t count);

/* A new instruction that is in no ring yet. Masks that bring operands are not supported. */
Id inst_create(Module *m, SpvOp op, Id type, Args args);

/* A copy with the same operands, traits and line, in no ring yet. See also inst_clone().
 * A caller that may copy long instructions many times must count that with module_spend(). */
Id inst_copy(Module *m, Id original);

/* Creates an instruction before `before`, or at the end of its ring if that is the head. */
Id inst_emit(Module *m, Id before, SpvOp op, Id type, Args args);

/* Changes what `id` computes. Its type, place, name and decorations stay. */
void inst_rewrite(Module *m, Id id, SpvOp op, Args args);

/* Removes `id`; from now on its users see `replacement`, which gains nothing of it. */
void inst_replace(Module *m, Id id, Id replacement);

/* A function of this OpTypeFunction, with its parameters and no block. Pointers to the other
 * functions' records go stale. */
Function *function_create(Module *m, Id type);

/* Puts a block at the end of `function`. Invalidates its CFG. */
void block_append(Module *m, Function *function, Id label);

/* The same with a new, empty block. */
Id block_create(Module *m, Function *function);

/* Moves `first` and all that follows it in its block to the end of block `label`. */
void block_move_tail(Module *m, Id first, Id label);

typedef bool VariableFilter(const Module *m, Id variable, const void *context);

/* Takes the other variables off one entry point's list. */
void interface_filter(Module *m, Id entry_point, VariableFilter *stays, const void *context);

/* Takes variables that were removed or made local off the entry points' lists. */
void interface_drop_non_globals(Module *m);

static inline void ring_link(Module *m, Id head, Id before, Id id)
{
    Inst *inst = inst_at(m, id);
    inst->owner = head;
    inst->next = before;
    inst->prev = m->insts[before].prev;
    m->insts[inst->prev].next = id;
    m->insts[before].prev = id;
}

static inline void ring_append(Module *m, Id head, Id id)
{
    ring_link(m, head, head, id);
}

static inline void ring_insert_before(Module *m, Id before, Id id)
{
    bool is_head = before < FIRST_INSTRUCTION || op_of(m, before) == SpvOpLabel;
    ring_link(m, is_head ? before : m->insts[before].owner, before, id);
}

static inline void ring_unlink(Module *m, Id id)
{
    if (has_debug_info(m))
        debug_unlink(m, id);
    const Inst *inst = inst_at(m, id);
    m->insts[inst->prev].next = inst->next;
    m->insts[inst->next].prev = inst->prev;
}

/* Its names and decorations go with it, when the module is written. */
static inline void inst_remove(Module *m, Id id)
{
    ring_unlink(m, id);
    m->insts[id].op = SpvOpNop;
    m->insts[id].id_end = 0;
}

/* Removes a label or an OpFunction with all that it holds. */
static inline void ring_remove_whole(Module *m, Id head)
{
    m->insts[head].op = SpvOpNop;
}

#endif
