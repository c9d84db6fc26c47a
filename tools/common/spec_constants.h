/* The specialization constants that a module lets its user set. */
#ifndef SPVCACHE_TOOLS_COMMON_SPEC_CONSTANTS_H
#define SPVCACHE_TOOLS_COMMON_SPEC_CONSTANTS_H

#include "tools/common/input.h"
#include "tools/common/spec_value.h"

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
} SpecConstants;

/* False if the module is malformed. Either way the list is to be released. */
bool spec_constants_find(const Input *module, SpecConstants *constants);
void spec_constants_release(SpecConstants *constants);

#endif
