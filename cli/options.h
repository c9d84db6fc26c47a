/* The command line after the subcommand's name, read by that subcommand's table of options. */
#ifndef SPVCACHE_CLI_OPTIONS_H
#define SPVCACHE_CLI_OPTIONS_H

#include "tools/common/optimizer_settings.h"

/* A row of a table, which ends with {0}. Exactly one of `flag` to `read` says where it goes. */
typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a flag; "[NAME]" if there is a `usual_value` */
    const char *help;
    char letter;
    const char *usual_value; /* if the value may be left out */

    bool *flag;
    const char **text;    /* given at most once, and not empty */
    char **list;          /* repeats add up, with commas between them */
    SpecSettings *spec;   /* ID=VALUE */
    unsigned *jobs;       /* 1 to 256 */
    unsigned *timeout_ms; /* 1ms to 24h */
    bool (*read)(const struct Option *option, const char *value); /* complains if it is false */
} Option;

/* Rows that several commands have. */
#define OPTION_JSON(target)                                                                        \
    {                                                                                              \
        "json", NULL, "report in JSON, one object a line", .flag = (target)                        \
    }
#define OPTIONS_RECORDINGS(all, game)                                                              \
    {"recordings", NULL, "only the recordings of games' pipelines", .flag = (all)},                \
    {                                                                                              \
        "game", "GAME", "only the recording of the game with this name, Steam id or path",         \
            .text = (game)                                                                         \
    }
#define OPTION_JOBS(target)                                                                        \
    {                                                                                              \
        "jobs", "N", "work on N modules at once (default: one per core)", 'j', .jobs = (target)    \
    }

/* What a command takes beside options. */
typedef enum Operands {
    OPERANDS_NONE,
    OPERANDS_WORDS,   /* anywhere among the options, or after -- */
    OPERANDS_PROGRAM, /* a command line, from the first word that is no option */
    OPERANDS_TEST,    /* words, and a command line after -- */
} Operands;

typedef struct Arguments {
    const char **words;
    size_t count;
    char **program; /* the command line, ending in NULL; it may be empty */
} Arguments;

/*
 * `tables` and `argv` end in NULL. Complains and returns false on wrong usage. Either way the
 * caller frees the words.
 */
bool options_read(const Option *const *tables, Operands operands, char **argv,
                  Arguments *arguments);

/* For `read` functions and checks. Each complains if it is false. */
bool options_append(char **list, const char *value);
bool options_check_time(const Option *option, const char *value); /* refuses "1M" */
bool options_check_inputs(const Arguments *arguments);            /* some, and - at most once */

/* The parts of --help. */
void options_print(const Option *const *tables);
void options_print_list(const char *title, bool (*row)(size_t, const char **, const char **));

/* Complains of an operand that is not the number of a Steam application. */
bool options_check_steam_ids(const Arguments *arguments);

#endif
