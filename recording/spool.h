/*
 * The way from a game to its recording: a folder in memory, which the launcher makes and names in
 * the variable below. Its file `known` is mapped by every process, and says what need not be added.
 * Each addition, a batch, gets slots in that file or else a file of its own, so no writer takes a
 * lock, and one that is killed spoils nothing else. All of it is the same for 32-bit and 64-bit
 * programs.
 */
#ifndef SPVCACHE_RECORDING_SPOOL_H
#define SPVCACHE_RECORDING_SPOOL_H

#include "recording/object.h"

#include <stdbool.h>
#include <stddef.h>

#define SPOOL_VARIABLE "SPVCACHE_SPOOL"

typedef struct Spool Spool;

/* The types of entry besides those of ObjectKind. */
enum {
    SPOOL_USE = 256,   /* `id` is the pipeline's, and the bytes are a SpoolUse */
    SPOOL_ENVIRONMENT, /* `id` is the device's */
};

typedef struct SpoolEntry {
    ObjectId id;
    uint32_t type;
    uint32_t size;
    const void *bytes;
} SpoolEntry;

typedef struct SpoolUse {
    ObjectId device;
    uint64_t milliseconds;
} SpoolUse;

/* Batches may take `room` bytes at a time. These two return 0 or an errno value. */
int spool_create(const char *folder, uint64_t room);
int spool_remove(const char *folder);

/* NULL if `folder` is, or if it is no spool of this version and user. Keeps no descriptor. */
Spool *spool_open(const char *folder);
void spool_close(Spool *spool); /* takes NULL */

/* For a new spool: an array of SpoolIdentifier, from earlier launches. It is only copied. */
void spool_give_identifiers(const char *folder, const void *bytes, size_t size);

/*
 * Learns those identifiers, and maps the pages that every game uses. That takes milliseconds in the
 * first process to call it.
 */
void spool_prepare(Spool *spool);

/* The functions from here to spool_add never wait, and are safe from any thread and process. */

/* Since it was made. */
uint32_t spool_milliseconds(const Spool *spool);

/*
 * A key is an object's id or a use's key. Whatever is known is in the recording or in a whole
 * batch, with all that it needs but for code that only an earlier launch has shown. A crowded table
 * may fail to learn, which costs a duplicate.
 */
uint64_t spool_use_key(ObjectId device, ObjectId pipeline);
bool spool_knows(const Spool *spool, uint64_t key);
void spool_learn(Spool *spool, uint64_t key);

/* The code that a driver's module identifier stands for. */
typedef struct SpoolIdentifier {
    uint64_t hash; /* of the identifier */
    ObjectId code;
} SpoolIdentifier;

void spool_learn_identifier(Spool *spool, SpoolIdentifier identifier);
ObjectId spool_find_identifier(const Spool *spool, uint64_t hash); /* 0 if it is not known */

/* Adds one batch, and learns its objects and uses. False, with nothing added, if it has no room. */
bool spool_add(Spool *spool, const SpoolEntry *entries, size_t count);

/* Returns those that were learned, for the caller to free. */
SpoolIdentifier *spool_list_identifiers(const Spool *spool, size_t *count);

typedef struct SpoolReader {
    void (*take)(void *context, const SpoolEntry *entry);
    /* Batches are removed after this, so it must put what was taken out of a kill's reach. */
    void (*keep)(void *context);
    void *context;
} SpoolReader;

/*
 * Hands over and removes every whole batch, each after those that it relies on. Waits for any other
 * reader first, so on return all that was added before the call has been kept by someone.
 */
void spool_drain(Spool *spool, const SpoolReader *reader);

#endif
