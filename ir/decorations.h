/* The decorations of each id: finding, copying and removing them, with the traits they give. */
#ifndef SPVCACHE_IR_DECORATIONS_H
#define SPVCACHE_IR_DECORATIONS_H

#include "ir/edit.h"
#include "ir/traits.h"

/* Dissolves decoration groups, reviews each decoration, and fills in the two side tables. */
void decorations_index(Module *m);

/* Gives `to` those decorations of `from` that have one of the `traits`. */
void decorations_copy(Module *m, Id from, Id to, uint32_t traits);

/* Adds a decoration that has no operands. */
void decoration_add(Module *m, Id id, SpvDecoration decoration);

void decorations_remove(Module *m, Id id, uint32_t traits);
bool decorations_equal(const Module *m, Id a, Id b);

/* The OpDecorate of that kind on `id`, or 0. */
Id decoration_find(const Module *m, Id id, SpvDecoration decoration);

static inline bool is_member_decoration(const Inst *note)
{
    return note->op == SpvOpMemberDecorate || note->op == SpvOpMemberDecorateString ||
           note->op == SpvOpMemberDecorateIdEXT;
}

/* The decoration that an instruction gives, followed by its parameters. Not for groups. */
static inline Args decoration_words(const Inst *note)
{
    return args_from(note, is_member_decoration(note) ? 2 : 1);
}

/* As inst_copy(), with the same decorations too. */
static inline Id inst_clone(Module *m, Id original)
{
    Id id = inst_copy(m, original);
    if (m->decorations[original])
        decorations_copy(m, original, id, TRAITS_ALL);
    return id;
}

#endif
