/*
 * The file through which the layer tells `spvcache bisect --run` which shaders it met. The command
 * makes it empty and names it in the variable below. Every process of the program appends one
 * record for each request, whole, so they survive a crash. 32-bit programs write the same bytes.
 */
#ifndef SPVCACHE_LIB_JOURNAL_H
#define SPVCACHE_LIB_JOURNAL_H

#include <assert.h>
#include <stdint.h>

#define JOURNAL_VARIABLE "SPVCACHE_JOURNAL"

enum { JOURNAL_VERSION = 1 };

typedef enum JournalKind { JOURNAL_MODULE, JOURNAL_VARIANT } JournalKind;

typedef struct JournalRecord {
    uint8_t version; /* a reader skips the records of another; all have this size */
    uint8_t kind;    /* JournalKind */
    uint8_t status;  /* SpvcacheStatus */
    uint8_t flags;   /* SpvcacheResultFlag bits */
    uint32_t in_bytes;
    uint32_t out_bytes;
    uint32_t waited_microseconds; /* of requests sent together, the first has it all */
    uint8_t hash[16];             /* the original's XXH3-128, canonical */
} JournalRecord;

static_assert(sizeof(JournalRecord) == 32, "the size never changes");

#endif
