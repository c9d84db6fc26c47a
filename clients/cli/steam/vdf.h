/* Valve's text format of nested keys and values, in which Steam lists libraries and games. */
#ifndef SPVCACHE_CLI_STEAM_VDF_H
#define SPVCACHE_CLI_STEAM_VDF_H

typedef struct VdfPair {
    int depth;         /* 1 inside the outermost braces */
    const char *block; /* the key of the block that was opened last */
    const char *key;
    const char *value;
} VdfPair;

typedef void VdfVisitor(const VdfPair *pair, void *context);

/* Visits each key that has a value. A file that is missing or malformed yields what it can. */
void vdf_read(const char *path, VdfVisitor *visit, void *context);

#endif
