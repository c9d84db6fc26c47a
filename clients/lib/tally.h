/*
 * The counters of one launch, through which the layer tells `spvcache run` what it did. They are a
 * small file in memory, which the launcher makes and names in the variable below. Each process of
 * the program maps it once, so counting takes no system call, and the counts survive a crash.
 */
#ifndef SPVCACHE_LIB_TALLY_H
#define SPVCACHE_LIB_TALLY_H

#include <assert.h>
#include <stdalign.h>
#include <stdint.h>

#define TALLY_VARIABLE "SPVCACHE_TALLY"

/* The only links that are followed, by which a process names a tally that has no file. */
#define TALLY_OWN_FILES "/proc/self/fd/"

/* Any change to the counters needs another. */
#define TALLY_VERSION UINT64_C(0x34796c6c61747073) /* "sptally4" */

typedef enum TallyCounter {
    TALLY_PIPELINES,  /* created; the next four add up to it */
    TALLY_DRIVER_HAD, /* from the driver's cache */
    TALLY_COMPILED,
    TALLY_LINKED,         /* from libraries, with nothing compiled */
    TALLY_NOT_ASKED,      /* the driver was not asked, so it may have compiled */
    TALLY_ASKING_SKIPPED, /* those of the last that it could have been asked for */
    TALLY_PREPROCESSED,   /* pipelines made from our code, whether the driver had them or not */
    TALLY_DRIVER_NANOSECONDS,
    TALLY_WAITED_NANOSECONDS, /* for the daemon */
    TALLY_SHADERS,            /* distinct within each process */
    TALLY_REQUESTS,           /* to the daemon; the next three add up to it */
    TALLY_OPTIMIZED,
    TALLY_UNCHANGED,
    TALLY_UNANSWERED,
    TALLY_VARIANTS, /* these three are requests too */
    TALLY_HITS,
    TALLY_FALLBACKS,
    TALLY_IN_BYTES,
    TALLY_OUT_BYTES,      /* with the original's size for a request that was not optimized */
    TALLY_RECORDED,       /* pipelines that are new to the recording; the next four are not in it */
    TALLY_RECORD_DROPPED, /* the spool was full or memory ran out, so a later launch will do */
    TALLY_RECORD_NO_CODE, /* made from a module identifier or a binary alone */
    TALLY_RECORD_UNKNOWN, /* the encoder cannot describe them */
    TALLY_RECORD_UNSAVED, /* the recording is full, or cannot be written */
    TALLY_COUNTERS
} TallyCounter;

/* The first unknown structures are counted apart, each with its sType in the upper half. */
enum { TALLY_STRUCTURES = 8 };

/* The file. It is the same for 32-bit and 64-bit programs. */
typedef struct Tally {
    uint64_t version;
    alignas(8) _Atomic uint64_t counters[TALLY_COUNTERS];
    alignas(8) _Atomic uint64_t structures[TALLY_STRUCTURES];
} Tally;

static_assert(sizeof(Tally) == sizeof(uint64_t[1 + TALLY_COUNTERS + TALLY_STRUCTURES]),
              "there is no padding");

/* NULL if `path` is, or if it names no tally of this version and user. Keeps no descriptor. */
Tally *tally_open(const char *path);

/* Safe from any thread and process. These take NULL. */
void tally_add(Tally *tally, TallyCounter counter, uint64_t amount);
void tally_add_unknown(Tally *tally, uint32_t structure, uint32_t amount); /* 0 is no structure */
void tally_close(Tally *tally);

#endif
