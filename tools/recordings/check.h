/*
 * Passes on only the objects and uses that are what they claim to be, each once. An object must
 * follow all that it needs, which rules out circles. Whether a device can make it is not asked.
 */
#ifndef SPVCACHE_TOOLS_RECORDINGS_CHECK_H
#define SPVCACHE_TOOLS_RECORDINGS_CHECK_H

#include "tools/common/index.h"
#include "tools/recordings/block.h"

/* Starts as zeros, with the visitor set. */
typedef struct Checker {
    BlockVisitor visitor;
    /* May be NULL. A sound object for which it is true is kept back, with all that needs it. */
    bool (*withholds)(const Object *object);
    uint64_t withheld; /* uses */
    uint64_t passed;   /* uses */
    uint64_t refused;  /* uses, objects and blocks */
    uint64_t refused_uses;
    Index places; /* of objects in `objects`; it also has the keys of uses */
    struct CheckedObject *objects;
    size_t object_count;
} Checker;

/* The block may hold anything. */
void checker_take(Checker *checker, const Block *block);

void checker_free(Checker *checker);

#endif
