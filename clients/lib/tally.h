/*
 * The file through which the layer tells `spvcache run` what it did. The launcher makes it empty
 * and names it in the variable below. Every process of the program appends one record for each
 * request, whole, so the counts survive a crash. 32-bit and 64-bit programs write the same bytes.
 */
#ifndef SPVCACHE_LIB_TALLY_H
#define SPVCACHE_LIB_TALLY_H

#include <assert.h>
#include <stdint.h>

#define TALLY_VARIABLE "SPVCACHE_TALLY"

enum { TALLY_VERSION = 1 };

typedef enum TallyKind { TALLY_MODULE, TALLY_VARIANT } TallyKind;

typedef struct TallyRecord {
    uint8_t version; /* a reader skips the records of another; all have this size */
    uint8_t kind;    /* TallyKind */
    uint8_t status;  /* SpvcacheStatus */
    uint8_t flags;   /* SpvcacheResultFlag bits */
    uint32_t in_bytes;
    uint32_t out_bytes;
    uint32_t waited_microseconds; /* of requests sent together, the first has it all */
    uint8_t hash[16];             /* the original's XXH3-128, canonical */
} TallyRecord;

static_assert(sizeof(TallyRecord) == 32, "the size never changes");

#endif
