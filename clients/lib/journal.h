/*
 * The file through which the layer tells `spvcache bisect --run` which shaders it met. The command
 * makes it empty and names it in the variable below. Every process of the program appends one
 * record for each shader and each request, whole, so they survive a crash.
 */
#ifndef SPVCACHE_LIB_JOURNAL_H
#define SPVCACHE_LIB_JOURNAL_H

#include <stdint.h>

#define JOURNAL_VARIABLE "SPVCACHE_JOURNAL"

typedef struct JournalRecord {
    uint8_t hash[16]; /* the original's XXH3-128, canonical */
    uint8_t status;   /* SpvcacheStatus; unchanged when the shader is first met */
} JournalRecord;

#endif
