/* The steps of module_read(), for the read_*.c files alone. */
#ifndef SPVCACHE_IR_READER_H
#define SPVCACHE_IR_READER_H

#include "ir/module.h"

/* The input in this machine's byte order, known to consist of whole instructions. A zero word
 * follows it. */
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

/* Where the next instruction goes. */
typedef struct Layout {
    Id section;
    Id ring;            /* of the last instruction that joined a section or block */
    Function *function; /* being read, or NULL */
    Id *free_label;     /* in room for the labels of all functions */
    List strays;        /* the function's debug instructions that stand in no block */
    Id line;
    Id first_without_line;
    bool line_is_fresh; /* no instruction has it yet */
    bool takes_libraries;
    bool is_library; /* and it declares the capability Linkage */
} Layout;

/* Whether any instruction may take `id` as a value. A function has a type but is no value, and
 * debug information is stripped whoever uses it. */
bool is_shared_value(const Module *m, Id id);

/* Starts the next block of the function. */
static inline void read_label(Layout *layout, Inst *inst, Id id)
{
    inst->owner = layout->function->id;
    inst->next = inst->prev = layout->ring = id;
    *layout->free_label++ = id;
}

/* Links instruction `id` into its section, function or block. Gives the places in which the next
 * may just join the layout's ring, or start a block, with nothing else to check or note. */
uint32_t read_place(Module *m, Layout *layout, Id id);
void read_finish(Module *m, Layout *layout);

#define OUTSIDE_ITS_REACH "id %u is used outside the reach of its definition"

/* For a finished module in which some function uses a value of another. */
void read_drop_foreign_uses(Module *m);

#endif
