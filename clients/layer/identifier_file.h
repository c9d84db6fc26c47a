/* The file that gives, for a stage that has had our code, the driver's identifier of that code. */
#ifndef SPVCACHE_LAYER_IDENTIFIER_FILE_H
#define SPVCACHE_LAYER_IDENTIFIER_FILE_H

#include "clients/lib/spvcache.h"
#include "recording/newer.h"

#include <stdbool.h>

typedef struct IdentifierFile {
    char *path;
    /* Of the optimizer and the deny list. A record of another revision is not found. */
    uint64_t revision;
} IdentifierFile;

/* All that is unused is zero. */
typedef struct Identifier {
    uint8_t size;
    uint8_t bytes[VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT];
} Identifier;

typedef struct StageKey {
    Identifier original;
    /* A hash of the entry point and the values. The driver's own key has them whole, so a
     * collision finds no pipeline. */
    uint64_t variant;
} StageKey;

/* `path` stays NULL without an answer from the daemon, which alone knows the revision. */
void identifier_file_open(IdentifierFile *file, SpvcacheClient *client, const char *folder);
void identifier_file_close(IdentifierFile *file);

bool identifier_file_find(const IdentifierFile *file, const StageKey *key, Identifier *ours);
void identifier_file_add(const IdentifierFile *file, const StageKey *key, const Identifier *ours);

#endif
