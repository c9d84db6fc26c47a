/* A list of an application's shaders, by the names that the layer gives them. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_SHADERS_H
#define SPVCACHE_TOOLS_BISECT_RUN_SHADERS_H

#include "protocol/deny.h"

/* How the names of files end in the layer's dump. Each starts with its original's hash. */
#define DUMP_MODULE ".spv"
#define DUMP_RESULT ".opt.spv"
#define DUMP_OPTIONS ".options"

typedef struct Shader {
    char hash[PROTOCOL_HASH_DIGITS + 1];
} Shader;

typedef struct Shaders {
    Shader *items; /* the caller frees them */
    size_t count;
} Shaders;

void shaders_append(Shaders *list, const Shader *items, size_t count);

/* Those that have a file with this ending in a dump, sorted. */
Shaders shaders_in_dump(const char *folder, const char *ending);

/* These two take sorted lists. */
bool shaders_has(const Shaders *list, const Shader *shader);
void shaders_merge(Shaders *list, const Shaders *more);

#endif
