/* The specialization constants that a module lets its user set. */
#ifndef SPVCACHE_IR_SPEC_CONSTANTS_H
#define SPVCACHE_IR_SPEC_CONSTANTS_H

#include "ir/raw.h"
#include "ir/spec_literal.h"

typedef struct SpecConstant {
    uint32_t id; /* its SpecId, which others may share */
    SpecType type;
    size_t word;      /* where its instruction starts */
    char *name;       /* empty if it has none */
    uint64_t initial; /* the bits of its default */
} SpecConstant;

typedef struct SpecConstants {
    SpecConstant *items;
    size_t count;
    bool is_malformed; /* the module is, so there may be more */
} SpecConstants;

/* False without memory. Either way the list is to be released. */
bool spec_constants_find(RawModule module, SpecConstants *constants);
void spec_constants_release(SpecConstants *constants);

#endif
