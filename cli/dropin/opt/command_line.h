/* The command line of spirv-opt, read into a list of steps. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_COMMAND_LINE_H
#define SPVCACHE_CLI_DROPIN_OPT_COMMAND_LINE_H

#include "cli/dropin/flags.h"
#include "steps/steps.h"

typedef struct CommandLine {
    Action action;
    const char *input; /* NULL if none is named */
    const char *output;
    Steps steps;
    char **words; /* the arguments, with those of each -Oconfig file in its place */
} CommandLine;

/* Reads a NULL-terminated list. Complains and returns false. */
bool command_line_read(CommandLine *line, char **arguments);

/* Needed whether or not reading succeeded. */
void command_line_release(CommandLine *line);

#endif
