/* The steps of module_read(), for the read_*.c files alone. */
#ifndef SPVCACHE_IR_READER_H
#define SPVCACHE_IR_READER_H

#include "ir/module.h"

/* The input in this machine's byte order, known to consist of whole instructions. */
typedef struct Frame {
    uint32_t *words;
    uint32_t word_count;
    uint32_t instruction_count;
    bool swapped;
} Frame;

Frame read_frame(Arena *arena, const void *bytes, size_t size);

/* Finds which args are ids when there are more than the fixed ones. */
void read_tail(Module *m, Id id);

static inline bool has_zero_byte(uint32_t word)
{
    return (word - 0x01010101U) & ~word & 0x80808080U;
}

/* The arg in which the string that starts at arg `index` ends, or the count of args. */
static inline uint32_t string_end(const Inst *inst, uint32_t index)
{
    while (index < inst->count && !has_zero_byte(inst->args[index]))
        index++;
    return index;
}

/* As read_tail(), for instructions that keep their ids together; `value_words` is a case value's
 * size. */
void read_switch(Module *m, Id id, uint32_t value_words);

/* The same for an OpExtInst of a set that may have literal operands. */
void read_extended(Module *m, Id id, Id import);

#define NO_PLACE ((OpPlace)-1)

/* Where the next instruction goes. */
typedef struct Layout {
    Id section;
    OpPlace place; /* an instruction of this place just joins `ring`; NO_PLACE if none may */
    Id ring;
    Function *function; /* being read, or NULL */
    Id label;           /* of the open block, or 0 */
    List strays;        /* the function's debug instructions that stand in no block */
    Id line;
    bool line_is_fresh;
    Id first_function;
    uint32_t foreign_count; /* of the ids from there on that belong to other functions */
    bool takes_libraries;
    bool is_library; /* and it declares the capability Linkage */
} Layout;

/* Whether any instruction may take `id` as a value. A function has a type but is no value, and
 * debug information is stripped whoever uses it. */
bool is_shared_value(const Module *m, Id id);

/* For an instruction of the layout's place, which follows the last of its ring. */
static inline void read_append(Module *m, const Layout *layout, Inst *inst, Id id)
{
    inst->owner = inst->next = layout->ring;
    inst->prev = id - 1;
    inst[-1].next = m->insts[layout->ring].prev = id;
}

/* Links instruction `id` into its section, function or block. */
void read_place(Module *m, Layout *layout, Id id);
void read_finish(Module *m, const Layout *layout);

#define OUTSIDE_ITS_REACH "id %u is used outside the reach of its definition"

/* For a finished module in which some function uses a value of another. */
void read_drop_foreign_uses(Module *m);

#endif
