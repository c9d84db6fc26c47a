/* Valve's text format of nested keys and values, in which Steam lists libraries and games. */
#ifndef SPVCACHE_TOOLS_STEAM_VDF_H
#define SPVCACHE_TOOLS_STEAM_VDF_H

/* The texts last until vdf_read returns. */
typedef struct VdfPair {
    int depth;         /* 1 inside the outermost braces */
    const char *block; /* from depth 2 on: the key of the block of depth 2 */
    const char *key;
    const char *value;
} VdfPair;

typedef void VdfVisitor(const VdfPair *pair, void *context);

/*
 * Visits each key that has a value; a damaged file yields what it can. Returns what is wrong with
 * the file, or NULL if it is sound or does not exist.
 */
const char *vdf_read(const char *path, VdfVisitor *visit, void *context);

#endif
