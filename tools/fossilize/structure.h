/* Reads Fossilize's JSON into Vulkan structures, by the table of recording/schema.h. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_STRUCTURE_H
#define SPVCACHE_TOOLS_FOSSILIZE_STRUCTURE_H

#include "ir/arena.h"
#include "tools/fossilize/decoder.h"

/* Zero it, and point the arena at `failure`. */
typedef struct FozReader {
    Arena arena; /* holds the structures, which do not point into the JSON */
    Failure failure;
    /* After a failure: the structure that cannot be recorded, or else "" and the problem. */
    char unknown[96];
    FozProblem problem;
} FozReader;

/*
 * The structure with this sType, or NULL. Handles are Fossilize's hashes. Every array is as long as
 * its count says, and nothing else is checked. The JSON cannot be read a second time.
 */
void *foz_read_structure(FozReader *reader, cJSON *json, uint32_t type);

/* Sets `unknown` to the name of the structure with this sType. */
void foz_name_unknown(FozReader *reader, uint32_t type);

#endif
