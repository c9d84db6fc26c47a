/* What a warm-up reads from, and how far each of its modules and pipelines has got. */
#ifndef SPVCACHE_TOOLS_WARM_SOURCE_H
#define SPVCACHE_TOOLS_WARM_SOURCE_H

#include "tools/batch/jobs.h"
#include "tools/common/index.h"
#include "tools/fossilize/foz.h"

#include <sys/stat.h>

/* Marks store these numbers, and the three structures that follow. */
typedef enum ModuleState {
    MODULE_TO_DO = 0,
    MODULE_DONE = 1,    /* the daemon has stored all that can be stored of it, variants aside */
    MODULE_DAMAGED = 2, /* it cannot be read out of its archive */
} ModuleState;

typedef struct Module {
    uint64_t hash;       /* Fossilize's; for a file, its stamp, or 0 if it is not a regular one */
    uint64_t offset;     /* in its archive */
    double seconds;      /* this and the last two sizes are as in an Outcome */
    uint32_t entry_size; /* of its inflated entry, or of its file */
    uint32_t in_bytes;
    uint32_t out_bytes;
    uint8_t state;   /* a ModuleState; the rest is known once it is done */
    uint8_t status;  /* an OptimizeStatus */
    uint8_t forms;   /* Form bits */
    bool has_remark; /* a reason or a warning, which only asking again brings back */
} Module;

/* A pipeline that is not done. One with several missing modules is listed for each. */
typedef struct Pipeline {
    uint64_t offset;
    uint64_t missing; /* the hash of a module that no archive has; 0 if it is still to be read */
} Pipeline;

/* What listing an archive has found. */
typedef struct Listing {
    uint64_t stamp; /* of the archive */
    uint64_t file_size;
    uint64_t end;        /* of the last whole module or pipeline */
    uint64_t end_digest; /* of the bytes just before that */
    uint64_t gaps;       /* stretches before `end` in which no entry could be found */
    uint64_t later_gaps; /* those after it, which may be whole once the file has grown */
    uint64_t pipelines;
    uint64_t damaged_pipelines;
} Listing;

/* All that a mark remembers. */
typedef struct Contents {
    Listing listing;
    Module *modules; /* in file order, each hash once */
    size_t module_count;
    Pipeline *pipelines;
    size_t pipeline_count;
} Contents;

/* Where a module is: its source's number, and its place in that source's modules. */
typedef struct Location {
    uint32_t source;
    uint32_t place;
} Location;

typedef struct Stage {
    Location module;
    uint32_t variant;  /* a place in Warm.variants */
    uint32_t pipeline; /* a place in its source's pipelines */
} Stage;

/* What a source's unread pipelines have turned out to hold. */
typedef struct Reading {
    Stage *stages;
    size_t stage_count;
    Pipeline *waiting; /* for the stages whose module is missing */
    size_t waiting_count;
    size_t damaged;
} Reading;

/* A Steam application. */
typedef struct Game {
    uint32_t id;
    char *name; /* any bytes; "application ID" if Steam has none for it */
} Game;

/* One archive, or all of a run's module files together. */
typedef struct Source {
    char *path;       /* NULL for the files */
    const Game *game; /* NULL without --steam */
    struct stat file; /* when the run began */
    JobList jobs;     /* for the files: one for each module */
    Contents contents;
    Reading reading;     /* until its stages have been sent */
    bool is_incomplete;  /* something of it could not be read or was not stored */
    uint64_t name;       /* a digest of the path or paths, which names the mark */
    uint64_t marked;     /* the cache's generation in its mark, or 0 if the mark is behind */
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

void sources_release(Sources *sources);
void contents_release(Contents *contents);

Module *sources_module(const Sources *sources, Location location);

/* Changes whenever the file does. Take it before reading the file. */
uint64_t source_stamp(const struct stat *file);

/* A descriptor on the archive; or -1 and a FOZ_SYSTEM problem, also if it has been replaced. */
int source_open(const Source *source, FozProblem *problem);

/* What a thread keeps from one entry to the next. Starts as zeros. */
typedef struct ArchiveReader {
    FozDecoder *decoder;
    const Source *source; /* that `fd` is open on, or NULL */
    int fd;
} ArchiveReader;

/* Makes the reader's decoder and descriptor ready for that archive. */
bool archive_reader_open(ArchiveReader *reader, const Source *source, FozProblem *problem);
void archive_reader_release(void *reader);

size_t source_count_modules(const Source *source, ModuleState state);
size_t source_count_unread(const Source *source);

void pipelines_add(Pipeline **list, size_t *count, Pipeline pipeline);

/* Ends the reading. Unless the source is incomplete, its unread pipelines are then done or wait. */
void source_finish_reading(const Sources *sources, Source *source);

#endif
