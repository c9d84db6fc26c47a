/* Reads the VALUE of --spec ID=VALUE as a constant of a given type. */
#ifndef SPVCACHE_TOOLS_COMMON_SPEC_VALUE_H
#define SPVCACHE_TOOLS_COMMON_SPEC_VALUE_H

#include "ir/spec_literal.h"
#include "tools/common/text.h"

/*
 * spec_value_read() for what a person typed: it may have a shading language's suffix, as in 1.5f or
 * 16u, and a float in hexadecimal needs all its digits, since 0x10 could be its bits or sixteen.
 */
SpecReading spec_value_read_typed(const char *text, SpecType type, uint64_t *bits);

/* False if no type could take the text. */
bool spec_value_is_plausible(const char *text);

/* The value as --spec would take it. */
Label spec_value_format(SpecType type, uint64_t bits);

#endif
