/*
 * Most instructions cannot be folded, and the opcodes of their operands tell that at a glance. For
 * the commonest opcodes, this says what their rules look for. The rules of others are always tried.
 */
#ifndef SPVCACHE_PASSES_FOLD_TRIGGERS_H
#define SPVCACHE_PASSES_FOLD_TRIGGERS_H

#include "ir/module.h"

typedef enum Source {
    FROM_GLOBAL = 1 << 0, /* a constant of any kind, or OpUndef */
    FROM_BUILDER = 1 << 1,
    FROM_NEGATION = 1 << 2,
    FROM_SUM = 1 << 3, /* of integers */
    FROM_ANY = (1 << 4) - 1,
} Source;

/* How the walk goes about an opcode. */
typedef enum Form {
    FORM_OTHER,
    FORM_ONE_ID,  /* pure, and folded only if its operand has a source that it wants */
    FORM_TWO_IDS, /* the same, or if they are equal */
    FORM_CHAIN,
    FORM_LOAD,
    FORM_STORE,
    FORM_LABELS, /* takes nothing else */
} Form;

typedef struct Trigger {
    uint8_t form;
    uint8_t wanted;  /* Source bits */
    uint16_t source; /* of its own result */
} Trigger;

/* The last row stands for all the opcodes of extensions. */
extern const Trigger fold_triggers[OP_SLOTS] __attribute__((visibility("hidden")));

static inline const Trigger *trigger_of(const Module *m, Id id)
{
    uint32_t op = op_of(m, id);
    return &fold_triggers[op < OP_SLOTS ? op : OP_SLOTS - 1];
}

#endif
