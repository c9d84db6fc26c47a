/* The command line of spirv-opt, read into a list of steps. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_COMMAND_LINE_H
#define SPVCACHE_CLI_DROPIN_OPT_COMMAND_LINE_H

#include "cli/dropin/flags.h"
#include "cli/dropin/opt/defaults.h"

typedef enum StepKind {
    /* Jobs for the optimizer, which may leave a module unchanged. */
    STEP_DEFAULT_PIPELINE,
    STEP_PASSES,
    STEP_FLATTEN_DECORATIONS,
    STEP_STRIP_DEBUG,
    /* Edits of the words, which work on any module and touch nothing else. */
    STEP_STRIP_NON_SEMANTIC,
    STEP_SET_DEFAULTS,
    STEP_FREEZE,
} StepKind;

typedef struct Step {
    StepKind kind;
    char *passes; /* as in OptimizeOptions */
    Defaults defaults;
} Step;

typedef struct Environment {
    const char *name;
    uint32_t minor_version; /* of the newest SPIR-V that it takes */
} Environment;

typedef struct CommandLine {
    Action action;
    const char *input; /* NULL if none is named */
    const char *output;
    const Environment *environment; /* likewise */
    bool skips_validation;
    bool validates_after_all;
    Step *steps;
    size_t step_count;
    char **words; /* the arguments, with those of each -Oconfig file in its place */
} CommandLine;

/* Reads a NULL-terminated list. Complains and returns false. */
bool command_line_read(CommandLine *line, char **arguments);

/* Needed whether or not reading succeeded. */
void command_line_release(CommandLine *line);

#endif
