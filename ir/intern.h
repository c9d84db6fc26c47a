/* One id for each distinct type, constant and OpUndef. */
#ifndef SPVCACHE_IR_INTERN_H
#define SPVCACHE_IR_INTERN_H

#include "ir/edit.h"

/* Starts an empty table. Globals are then entered in order with intern_existing(). */
void intern_start(Module *m);

/* Decorated globals, structs and arrays cannot: two that look alike may be laid out differently. */
static inline bool can_have_twins(const Module *m, Id id)
{
    switch (op_of(m, id)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypePointer:
    case SpvOpUndef:
    case SpvOpSpecConstantOp:
    case SpvOpSpecConstantComposite:
        return !m->decorations[id];
    default:
        return info_of(m, id)->kind == KIND_CONSTANT && !m->decorations[id];
    }
}

/* Enters an instruction and returns it, or its earlier twin: one with the same opcode, type and
 * operands. */
Id intern_instruction(Module *m, Id id);

/* The same for a global, unless it can have no twins. */
static inline Id intern_existing(Module *m, Id id)
{
    return can_have_twins(m, id) ? intern_instruction(m, id) : id;
}

/* Enters the types of one opcode that the table otherwise lacks, so that intern() finds them. */
void intern_types(Module *m, SpvOp op);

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
