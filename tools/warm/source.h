/* What a warm-up reads from, and how far each of its modules and pipelines has got. */
#ifndef SPVCACHE_TOOLS_WARM_SOURCE_H
#define SPVCACHE_TOOLS_WARM_SOURCE_H

#include "cli/options/options.h"
#include "tools/batch/jobs.h"
#include "tools/fossilize/foz.h"

#include <sys/stat.h>

/* Marks store these numbers, and the three structures that follow. */
typedef enum EntryState {
    ENTRY_TO_DO = 0,
    ENTRY_DONE = 1,    /* the daemon has stored all that can be stored of it */
    ENTRY_DAMAGED = 2, /* it cannot be read out of its archive */
    ENTRY_WAITING = 3, /* a pipeline that is done but for stages whose module is nowhere */
} EntryState;

/* The results that are stored of a module. With none, the layer would not ask for it. */
typedef enum Form {
    FORM_WHOLE = 1,     /* what `get` gives with the same options */
    FORM_FOR_LAYER = 2, /* the layer's one request for a module without variants */
    FORM_VARIANTS = 4,  /* those that pipelines name */
} Form;

typedef struct Module {
    uint64_t hash;       /* Fossilize's; for a file, its stamp, or 0 if it is not a regular one */
    uint64_t offset;     /* in its archive */
    uint64_t digest;     /* of its code, if it has FORM_VARIANTS */
    double seconds;      /* this and the two sizes below are as in an Outcome */
    uint32_t entry_size; /* before it is read: that of its inflated entry, or of its file */
    uint32_t in_bytes;   /* 0 until it is read */
    uint32_t out_bytes;
    uint8_t state;   /* an EntryState */
    uint8_t status;  /* an OptimizeStatus */
    uint8_t forms;   /* Form bits, once it is read */
    bool has_remark; /* a reason or a warning, which only asking again brings back */
} Module;

/* An archive's entries up to some point. */
typedef struct Extent {
    uint64_t file_size;
    uint64_t entries; /* modules and pipelines, duplicates included */
    uint64_t digest;  /* of their headers */
    uint64_t gaps;    /* stretches of the file in which no entry could be found */
} Extent;

typedef struct Pipeline {
    uint64_t offset : 62;
    uint64_t state : 2; /* an EntryState */
} Pipeline;

/* All that a mark remembers. */
typedef struct Contents {
    uint64_t stamp; /* of the archive */
    Extent extent;
    Module *modules;
    size_t module_count;
    Pipeline *pipelines;
    size_t pipeline_count;
    uint64_t *missing; /* for each stage whose module is nowhere, that module's hash */
    size_t missing_count;
} Contents;

/* A Steam application. */
typedef struct Game {
    uint32_t id;
    char *name; /* any bytes; "application ID" if Steam has none for it */
} Game;

/* One archive, or all of a run's module files together. */
typedef struct Source {
    char *path;          /* NULL for the files */
    const Game *game;    /* NULL without --steam */
    struct stat file;    /* when the run began */
    JobList jobs;        /* for the files: one for each module */
    Contents contents;   /* modules come in file order, each hash once */
    FozIndex by_hash;    /* places in contents.modules; made when pipelines need it */
    uint64_t name;       /* a digest of the path or paths, which names the mark */
    uint64_t marked;     /* the generation that its mark has, or 0 if the mark is behind */
    size_t warnings;     /* about its entries */
    size_t damage_shown; /* those of them that told of damage */
} Source;

typedef struct Sources {
    Source *items; /* the first is the files */
    size_t count;
    Game **games; /* in the order of their sources */
    size_t game_count;
    size_t skipped; /* files that are neither modules nor archives */
    bool failed;    /* some input could not be used, and a message has said so */
} Sources;

/* Finds what the paths or Steam applications on the command line stand for. */
Sources sources_collect(const Options *options);
void sources_release(Sources *sources);

/* Changes whenever the file does. Take it before reading the file. */
uint64_t source_stamp(const struct stat *file);

/* A descriptor on the archive; or -1 and a FOZ_SYSTEM problem, also if it has been replaced. */
int source_open(const Source *source, FozProblem *problem);

/* `module` gets a copy of the code, for the caller to free. */
bool source_read_module(FozDecoder *decoder, int fd, uint64_t offset, Input *module,
                        FozProblem *problem);

/* False if it was read and has no result of its own: it cannot gain, or only its variants count. */
bool module_is_sent(const Module *module);

/* Its modules and pipelines in that state. */
size_t source_count(const Source *source, EntryState state);

void source_change_state(Source *source, EntryState from, EntryState to);

/* foz_index_add, which ends the command if there is no memory. False for a duplicate. */
bool index_add(FozIndex *index, uint64_t hash, uint64_t place);

void contents_release(Contents *contents);

#endif
