/*
 * A module of one function, laid out to be copied whole many times. Unlike copy.h, which follows
 * rings and looks at each operand, the copy runs through three arrays and hardly branches.
 */
#ifndef SPVCACHE_IR_PACKED_H
#define SPVCACHE_IR_PACKED_H

#include "ir/copy.h"

typedef struct Packed {
    List members;  /* all instructions but the globals */
    List words;    /* their args */
    List id_words; /* the places in `words` that hold ids */
} Packed;

/* Moves the args together. `m` is a copy that no pass has run on, and is only read afterwards. */
Packed module_pack(Module *m);

/* Adds the function to `copy->m`. The globals that it uses must have their ids in `copy`. */
Function *copy_packed(Copy *copy, const Packed *packed);

#endif
