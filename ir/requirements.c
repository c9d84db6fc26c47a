#include "ir/requirements.h"

#include <stdlib.h>
#include <string.h>

static int compare_requirements(const void *key, const void *entry)
{
    const Requirement *a = key;
    const Requirement *b = entry;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

const Requirement *requirement_of(uint32_t kind, uint32_t value)
{
    return bsearch(&(Requirement){.kind = kind, .value = value}, requirements, requirement_count,
                   sizeof *requirements, compare_requirements);
}

uint32_t requirement_extension_index(const char *name)
{
    uint32_t index = 0;
    while (index < requirement_extension_count && strcmp(requirement_extensions[index], name) != 0)
        index++;
    return index;
}
