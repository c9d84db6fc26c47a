/* What a subcommand gives the command table in main.c. Each is in a file cmd_*.c. */
#ifndef SPVCACHE_CLI_COMMAND_H
#define SPVCACHE_CLI_COMMAND_H

#include "cli/options.h"

typedef enum ExitStatus {
    EXIT_DONE = 0,
    EXIT_FAILED = 1, /* some of the work could not be done; the rest was */
    EXIT_USAGE = 2,
} ExitStatus;

typedef struct Command {
    const char *name;
    const char *summary;          /* one line, for the list of commands */
    const char *usage[2];         /* what follows the name, in one or two forms */
    const char *description;      /* for --help, ending in an example */
    const Option *options;        /* its own, or NULL; every command has --help and --version */
    OptimizerSettings *optimizer; /* if it takes the optimizer's options: where they go */
    Operands operands;
    void (*print_more_help)(void);             /* may be NULL */
    bool (*check)(const Arguments *arguments); /* complains of wrong usage; may be NULL */
    ExitStatus (*main)(const Arguments *arguments);
} Command;

/* Reads the words after the command's name, which end in NULL, and runs it. */
ExitStatus command_execute(const Command *command, char **argv);

ExitStatus command_print_help(const Command *command);
ExitStatus command_print_version(void);

extern const Command command_opt;
extern const Command command_get;
extern const Command command_warm;
extern const Command command_export;
extern const Command command_import;
extern const Command command_run;
extern const Command command_precompile;
extern const Command command_last;
extern const Command command_explain;
extern const Command command_verify;
extern const Command command_bisect;
extern const Command command_reduce;
extern const Command command_deny;
extern const Command command_list;
extern const Command command_stats;
extern const Command command_config;
extern const Command command_doctor;
extern const Command command_stop;
extern const Command command_clear;

#endif
