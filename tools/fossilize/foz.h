/*
 * Reading Fossilize archives. A scan lists the entries without reading their payloads, and a
 * decoder turns one entry into a module or a pipeline's stages.
 *
 * Files are read with pread alone, so any number of scans and decoders can share a descriptor,
 * each in its own thread. Nothing here prints.
 */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_FOZ_H
#define SPVCACHE_TOOLS_FOSSILIZE_FOZ_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum FozTag {
    FOZ_APPLICATION = 0,
    FOZ_SAMPLER = 1,
    FOZ_SET_LAYOUT = 2,
    FOZ_PIPELINE_LAYOUT = 3,
    FOZ_MODULE = 4,
    FOZ_RENDER_PASS = 5,
    FOZ_GRAPHICS = 6,
    FOZ_COMPUTE = 7,
    FOZ_LINK = 8, /* says which application made another entry */
    FOZ_RAY_TRACING = 9,
} FozTag;

/* Sets of tags, with a bit for each. */
enum {
    FOZ_PIPELINE_TAGS = 1 << FOZ_GRAPHICS | 1 << FOZ_COMPUTE | 1 << FOZ_RAY_TRACING,
    FOZ_SHADER_TAGS = FOZ_PIPELINE_TAGS | 1 << FOZ_MODULE,
    FOZ_ALL_TAGS = (2 << FOZ_RAY_TRACING) - 1,
};

static inline bool foz_tag_is_in(uint64_t tag, unsigned tags)
{
    return tag <= FOZ_RAY_TRACING && (tags >> tag & 1);
}

typedef enum FozCause {
    FOZ_DAMAGED,   /* a bad checksum, header, size or payload */
    FOZ_CUT_OFF,   /* the file ends inside the entry, as it does when its writer was killed */
    FOZ_TOO_LARGE, /* past a limit */
    FOZ_SYSTEM,    /* a failed read: another try may succeed */
} FozCause;

typedef struct FozProblem {
    FozCause cause;
    uint64_t offset;   /* of the entry that is lost */
    char message[160]; /* plain ASCII, with the offset and without the file's name */
} FozProblem;

/* What a source of pipelines (source.h) tells its owner. */
typedef struct FozListener {
    /* A file was refused, or an entry is lost: found while opening, or by a `get` that fails. */
    void (*problem)(void *context, const char *path, const FozProblem *problem);
    /* The `get` under way fails for a structure that cannot be recorded, and not for damage. */
    void (*unknown)(void *context, const char *structure);
    void *context;
} FozListener;

/* identify.c */

typedef enum FozKind {
    FOZ_ARCHIVE,
    FOZ_EMPTY_FILE, /* valid as an archive, but only its name can say that it is one */
    FOZ_MESA_CACHE, /* a driver's cache or its index, which share the header */
    FOZ_UNREADABLE, /* an archive of another version, or a failed read */
    FOZ_OTHER_FILE,
} FozKind;

/* `fd` is open on `path`. With the last three kinds, `problem` says what the file is. */
FozKind foz_identify(int fd, const char *path, FozProblem *problem);

bool foz_has_archive_name(const char *path);

/* scan.c */

typedef struct FozEntry {
    uint64_t offset; /* of its header: all that a decoder needs */
    uint64_t hash;   /* Fossilize's own, by which pipelines name modules */
    FozTag tag;
    uint32_t stored_size;
    uint32_t size; /* once inflated */
} FozEntry;

/* Owns nothing, so it needs no ending. */
typedef struct FozScan {
    uint64_t offset;    /* where the next step starts; a later scan can resume here */
    uint64_t file_size; /* when the scan started; what is appended later is left out */
    unsigned tags;      /* those to find: FOZ_SHADER_TAGS, unless it is changed */
    /* The rest is private. */
    int fd;
    int error;
    uint64_t last_entry;
    uint64_t window_offset;
    size_t window_size;
    uint8_t window[4096];
} FozScan;

typedef enum FozStep {
    FOZ_END,
    FOZ_ENTRY,
    FOZ_PROBLEM, /* something is lost; go on calling */
} FozStep;

/* `offset` is 0 for the whole archive, or an earlier FozScan.offset or FozEntry.offset. */
void foz_scan_start(FozScan *scan, int fd, uint64_t offset);

/*
 * Finds the next entry with one of the scan's tags, passing over bookkeeping entries. Entries come
 * in file order, duplicates included. After FOZ_CUT_OFF, resume from the problem's offset if the
 * file grows.
 */
FozStep foz_scan_next(FozScan *scan, FozEntry *entry, FozProblem *problem);

/* decoder.c, module.c and pipeline.c */

/* For one thread at a time. What it returns is valid until its next call. */
typedef struct FozDecoder FozDecoder;

typedef struct FozModule {
    const uint32_t *code; /* not checked to be SPIR-V */
    size_t size;          /* in bytes */
} FozModule;

typedef struct FozStage {
    uint64_t module; /* the hash of a FOZ_MODULE entry, in this archive or another */
    const char *entry;
    uint32_t stage;                               /* a VkShaderStageFlagBits */
    const SpvcacheSpecialization *specialization; /* or NULL; its entries lie within its data */
} FozStage;

/* Stages that name no module are left out, so there may be none. */
typedef struct FozPipeline {
    const FozStage *stages;
    size_t stage_count;
} FozPipeline;

FozDecoder *foz_decoder_create(void);
void foz_decoder_destroy(FozDecoder *decoder);

/* For going through a file in order: one read then serves many entries. Call it for each file. */
void foz_decoder_read_ahead(FozDecoder *decoder);

bool foz_decode_module(FozDecoder *decoder, int fd, uint64_t offset, FozModule *module,
                       FozProblem *problem);
bool foz_decode_pipeline(FozDecoder *decoder, int fd, uint64_t offset, FozPipeline *pipeline,
                         FozProblem *problem);

#endif
