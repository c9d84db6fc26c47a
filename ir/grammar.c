#include "ir/grammar.h"

#include <stdlib.h>
#include <string.h>

static int compare_value(const void *key, const void *entry)
{
    uint32_t wanted = *(const uint32_t *)key;
    uint32_t value = ((const GrammarName *)entry)->value;
    return (wanted > value) - (wanted < value);
}

static int compare_name(const void *key, const void *entry)
{
    return strcmp(key, ((const GrammarName *)entry)->name);
}

const GrammarName *grammar_find(GrammarSet set, uint32_t value)
{
    uint32_t start = grammar_name_starts[set];
    return bsearch(&value, grammar_names + start, grammar_name_starts[set + 1] - start,
                   sizeof(GrammarName), compare_value);
}

bool grammar_knows_op(uint32_t op)
{
    return grammar_find(GRAMMAR_OPCODE, op) != NULL;
}

const char *grammar_op_name(uint32_t op)
{
    const GrammarName *entry = grammar_find(GRAMMAR_OPCODE, op);
    return entry ? entry->name : "an unknown instruction";
}

bool grammar_extension_reviewed(const char *name)
{
    return bsearch(name, grammar_extensions, grammar_extension_count, sizeof(GrammarName),
                   compare_name) != NULL;
}
