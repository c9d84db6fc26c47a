/* The command line after the subcommand's name. Every subcommand shares this parser. */
#ifndef SPVCACHE_CLI_OPTIONS_OPTIONS_H
#define SPVCACHE_CLI_OPTIONS_OPTIONS_H

#include "settings/keys.h"
#include "tools/common/optimizer_settings.h"

#include <stdbool.h>
#include <stddef.h>

/* A subcommand takes options by the group. All take --help and --version. */
typedef enum OptionGroup {
    OPTIONS_INPUTS = 1 << 0,    /* PATH..., -j */
    OPTIONS_OUTPUTS = 1 << 1,   /* -o, --out-dir */
    OPTIONS_OPTIMIZER = 1 << 2, /* --passes, --spec and the like */
    OPTIONS_JSON = 1 << 3,
    OPTIONS_STATS = 1 << 18,     /* --watch, --zero and the like */
    OPTIONS_COMPARISON = 1 << 4, /* IN [OTHER], --seed, --timeout */
    OPTIONS_PROGRAM = 1 << 5,    /* PROGRAM ARGUMENT..., --report, --app */
    OPTIONS_GAME = 1 << 7,       /* [GAME] */
    OPTIONS_WARM = 1 << 6,       /* --steam, --progress-json */
    OPTIONS_SETTINGS = 1 << 22,  /* [KEY], and the flags of the daemon */
    OPTIONS_TRANSFER = 1 << 21,  /* FILE */
    OPTIONS_IMPORT = 1 << 14,    /* -j, --denials */
    OPTIONS_DENY = 1 << 9,       /* ACTION ARGUMENT..., which the command checks; --note */
    OPTIONS_SELECTION = 1 << 19, /* --app, --older-than, --hash */
    OPTIONS_TEST = 1 << 10,      /* IN -- TEST ARGUMENT..., --timeout; the test is in `program` */
    OPTIONS_REDUCE = 1 << 11,    /* -o, -j, --finders and the like */
    OPTIONS_BISECT = 1 << 16,    /* --out-dir, --run and its options; the test may be left out */
    OPTIONS_EXPLAIN = 1 << 17,   /* IN, --dot */
} OptionGroup;

typedef struct Options {
    const char **paths;
    size_t path_count;
    char **program; /* the rest of the command line, ending in NULL */
    const char *app;
    const char *note;
    const char *hash;
    bool has_older_than;
    uint64_t older_than_ms;
    const char *output;
    const char *out_dir;
    OptimizerSettings optimizer;
    unsigned jobs;       /* 0 leaves the choice to the command */
    unsigned timeout_ms; /* likewise */
    uint64_t seed;
    char *finders;
    uint32_t target_function;
    uint64_t step_limit;
    bool validate;
    bool runs_program; /* bisect --run */
    bool ask;
    bool by_status;
    bool dot;
    bool report;
    const char *settings[SETTING_COUNT]; /* as they were typed */
    bool system;
    bool steam; /* the paths are then the ids of applications */
    bool progress_json;
    bool denials;
    unsigned watch_ms; /* 0 without --watch */
    bool zero;
    bool prometheus;
    bool verbose;
    bool json;
    bool help;
    bool version;
} Options;

/* Reads a NULL-terminated list. Complains and returns false on wrong usage. */
bool options_parse(Options *options, unsigned groups, char **arguments);

/* Needed whether or not parsing succeeded. */
void options_release(Options *options);

void options_print_help(unsigned groups);

#endif
