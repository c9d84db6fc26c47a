/* Every option of every subcommand. */
#ifndef SPVCACHE_CLI_OPTIONS_TABLE_H
#define SPVCACHE_CLI_OPTIONS_TABLE_H

#include "cli/options/values.h"

typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    OptionReader *read;   /* for an option with a value */
    size_t switch_offset; /* for a switch: its bool in Options */
    unsigned group;       /* 0 for every command */
    char letter;
    const char *usual_value; /* if the value may be left out */
} Option;

/* In the order of the help text, and ending with a NULL name. */
extern const Option option_table[];

bool option_is_offered(const Option *option, unsigned groups);

#endif
