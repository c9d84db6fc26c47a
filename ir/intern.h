/* One id for each distinct type, constant and OpUndef. */
#ifndef SPVCACHE_IR_INTERN_H
#define SPVCACHE_IR_INTERN_H

#include "ir/edit.h"

/* Starts an empty table. Globals are then entered in order with intern_existing(). */
void intern_start(Module *m);

/*
 * Enters a global and returns it, or returns its earlier twin. Decorated globals, structs and
 * arrays have no twins: two that look alike may be laid out differently.
 */
Id intern_existing(Module *m, Id id);

/* The same for any instruction, whose twin is one with the same opcode, type and operands. */
Id intern_instruction(Module *m, Id id);

/* The global, or 0. */
Id intern_find(const Module *m, SpvOp op, Id type, Args args);

/* Finds the global, or appends it to the module. */
Id intern(Module *m, SpvOp op, Id type, Args args);

static inline Id intern_undef(Module *m, Id type)
{
    return intern(m, SpvOpUndef, type, NO_ARGS);
}

static inline Id intern_pointer_type(Module *m, SpvStorageClass storage, Id pointee)
{
    return intern(m, SpvOpTypePointer, 0, ARGS(storage, pointee));
}

static inline uint32_t hash_instruction(uint32_t op, Id type, Args args)
{
    uint64_t hash = (uint64_t)op << 32 | type;
    for (uint32_t i = 0; i < args.count; i++)
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15U + args.words[i];
    return (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static inline bool inst_matches(const Inst *inst, uint32_t op, Id type, Args args)
{
    if (inst->op != op || inst->type != type || inst->count != args.count)
        return false;
    for (uint32_t i = 0; i < args.count; i++)
        if (inst->args[i] != args.words[i])
            return false;
    return true;
}

#endif
