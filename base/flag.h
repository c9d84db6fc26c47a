/* Flags in the manner of SPIRV-Tools: NAME, or NAME=VALUE. */
#ifndef SPVCACHE_BASE_FLAG_H
#define SPVCACHE_BASE_FLAG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline bool flag_is(const char *argument, const char *name)
{
    return strcmp(argument, name) == 0;
}

/* The VALUE of NAME=VALUE, "" for NAME alone, and NULL for any other argument. */
static inline const char *flag_value(const char *argument, const char *name)
{
    size_t length = strlen(name);
    if (strcspn(argument, "=") != length || strncmp(argument, name, length) != 0)
        return NULL;
    return argument + length + (argument[length] == '=');
}

/* For the argument, the least number and the largest. */
#define FLAG_NEEDS_NUMBER "%s: needs =N, a number from %u to %u"

/* False unless the value is in decimal, and from `least` to UINT32_MAX. */
static inline bool flag_number(const char *value, uint32_t least, uint32_t *number)
{
    unsigned long long read = strtoull(value, NULL, 10);
    *number = (uint32_t)read;
    return *value != '\0' && value[strspn(value, "0123456789")] == '\0' && read >= least &&
           read <= UINT32_MAX;
}

#endif
