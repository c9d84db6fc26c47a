/* A list of an application's shaders, by the names that the layer gives them. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_SHADERS_H
#define SPVCACHE_TOOLS_BISECT_RUN_SHADERS_H

#include "protocol/deny.h"
#include "tools/bisect_run/journal_file.h"

typedef struct Shader {
    char hash[PROTOCOL_HASH_DIGITS + 1];
} Shader;

typedef struct Shaders {
    Shader *items; /* the caller frees them */
    size_t count;
} Shaders;

void shaders_append(Shaders *list, const Shader *items, size_t count);

/* Those with a request whose status is among the bits `1 << SpvcacheStatus`, sorted. */
Shaders shaders_in_journal(const Journal *journal, unsigned statuses);

/* These two take sorted lists. */
bool shaders_has(const Shaders *list, const Shader *shader);
void shaders_merge(Shaders *list, const Shaders *more);

#endif
