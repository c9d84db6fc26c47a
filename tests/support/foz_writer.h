/* Writes Fossilize archives for tests and benchmarks. Any failure ends the process. */
#ifndef SPVCACHE_TESTS_SUPPORT_FOZ_WRITER_H
#define SPVCACHE_TESTS_SUPPORT_FOZ_WRITER_H

#include "tools/fossilize/foz.h"

#include <stdio.h>

/* The settings may change between entries. All false is what Fossilize writes. */
typedef struct FozWriter {
    FILE *file;
    int version;
    bool raw;       /* do not deflate */
    bool unchecked; /* leave the checksum out */
    bool base64;    /* put a module's code in its JSON, as old archives do */
} FozWriter;

FozWriter foz_writer_open(const char *path, int version); /* 6 is current */
FozWriter foz_writer_append(const char *path);            /* to an archive that exists */
void foz_writer_close(FozWriter *writer);

/* Each returns the offset of the entry, whose payload starts 56 bytes later. */
uint64_t foz_write_entry(FozWriter *writer, uint32_t tag, uint64_t hash, const void *payload,
                         size_t size);
uint64_t foz_write_module(FozWriter *writer, uint64_t hash, const void *code, size_t size);
/* Of any other tag. `members` is JSON with ' for ". An application or a link has no collection. */
uint64_t foz_write_object(FozWriter *writer, FozTag tag, const char *collection, uint64_t hash,
                          const char *members);

/* An application, a layout with a storage buffer at binding 0, and a render pass, under this hash.
 */
#define FOZ_USUAL "00000000000000aa"
enum { FOZ_USUAL_HASH = 0xaa };
void foz_write_usual_objects(FozWriter *writer);

/* It names the usual objects. A compute pipeline has one stage; a graphics one has valid state. */
uint64_t foz_write_pipeline(FozWriter *writer, FozTag tag, uint64_t hash, const FozStage *stages,
                            size_t stage_count);

#endif
