/* A part of a variable, named by the indices that lead to it. */
#ifndef SPVCACHE_PASSES_PATH_H
#define SPVCACHE_PASSES_PATH_H

#include "passes/memory.h"

enum { LONGEST_PATH = 16 };

/* Marks an index that is an id. The others are numbers, whatever type their constant had. */
#define COMPUTED_INDEX 0x80000000U

typedef struct Path {
    Id variable;
    uint32_t count;
    uint32_t indices[LONGEST_PATH];
} Path;

/* False if the path is full. */
static inline bool path_push(Path *path, uint32_t index)
{
    if (path->count == LONGEST_PATH)
        return false;
    path->indices[path->count++] = index;
    return true;
}

/* False unless `pointer` is a variable, or a few access chains away from one. */
bool path_of_pointer(const Module *m, Id pointer, Path *path);

bool paths_equal(const Path *a, const Path *b);

/* The type of the part, or 0 if an index does not fit. */
Id path_type(const Module *m, const Path *path);

/* Whether an index from `first` on is computed, and must be the same in all invocations that make
 * an access together: one into push constants or an array of descriptors. */
bool path_needs_uniform_index(const Module *m, const Path *path, uint32_t first);

/* Makes a pointer to the part. */
Id path_emit(Module *m, Id before, const Path *path);

#endif
