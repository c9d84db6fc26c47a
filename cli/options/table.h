/* Every option of every subcommand. */
#ifndef SPVCACHE_CLI_OPTIONS_TABLE_H
#define SPVCACHE_CLI_OPTIONS_TABLE_H

#include "cli/options/values.h"

typedef struct OldOption {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    OptionReader *read;   /* for an option with a value */
    size_t switch_offset; /* for a switch: its bool in Options */
    unsigned group;       /* 0 for every command */
    char letter;
    const char *usual_value; /* if the value may be left out */
} OldOption;

/* In the order of the help text, and ending with a NULL name. */
extern const OldOption option_table[];

bool option_is_offered(const OldOption *option, unsigned groups);

#endif
