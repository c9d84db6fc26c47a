/* The cache as the daemon sees it: originals and their results, kept apart by user.
 *
 * One thread, the caller's loop, makes every call except those marked "any thread". The store has
 * a writer thread of its own, so the loop never waits for a commit. docs/formats.md has the format.
 */
#ifndef SPVCACHE_STORE_STORE_H
#define SPVCACHE_STORE_STORE_H

#include "base/bytes.h"
#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

enum {
    STORE_MESSAGE_SIZE = 512,
    STORE_MIN_SIZE = 1 << 20, /* the least cap that store_open takes */
};

typedef struct Store Store;

/* Names one user's original by a keyed digest of it, so it never stands for other bytes or another
 * user's. All zero is no ticket. */
typedef ModuleTicket StoreTicket;

#define STORE_NO_TICKET ((StoreTicket){{0}})

static inline bool store_same_ticket(StoreTicket a, StoreTicket b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline bool store_has_ticket(StoreTicket ticket)
{
    return !store_same_ticket(ticket, STORE_NO_TICKET);
}

/* XXH3-128, canonical. Two modules are easily made to share one. */
typedef CodeHash StoreHash;

typedef BorrowedBytes StoreBytes;

/* A module's ticket, whether or not it is stored. Only the store can tell if it still holds. */
typedef struct StoreDigest {
    StoreTicket ticket;
    uint64_t secret; /* the number of the secret that made it; 0 for no digest */
} StoreDigest;

/* What a result is a function of, beside the optimizer's version. */
typedef struct StoreKey {
    uint32_t owner; /* the peer's uid */
    /* The original and its store_hash(), or, with `module.data` NULL, its ticket. */
    StoreBytes module;
    StoreHash hash;
    StoreTicket ticket;
    /* Options, entry point and values, in a canonical form of the caller's. It is stored, so it
     * must carry its own version. May be empty. */
    StoreBytes request;
    StoreDigest digest; /* a lookup's for this module, or none; it spares a put that work */
} StoreKey;

/* These numbers are stored. The store treats all alike; they tell the daemon what to do. */
typedef enum StoreOutcome {
    STORE_OPTIMIZED = 1, /* the only one that has code */
    STORE_UNCHANGED = 2, /* the original is the answer, for `reason` */
    STORE_FALLBACK = 3,  /* the same, because the optimizer's own check failed */
    STORE_CRASHED = 4,   /* a mark, not an answer: a worker died on this once; try again */
    STORE_DENIED = 5,    /* crashed twice or overran: unchanged until the optimizer changes */
} StoreOutcome;

/*
 * Who asks: an application, or a warm-up, named by the `clock` of the statistics at its start.
 * A warm-up evicts nothing that was stored or found since then, nor what an application has used
 * recently. Where that leaves no room, its puts are dropped. Of two that share a put, give the
 * lower.
 */
typedef uint64_t StoreUse;
#define STORE_USE_APPLICATION ((StoreUse)0)
/* A warm-up of just this request. Its hit leaves no trace. */
#define STORE_USE_WARM_UP (UINT64_MAX - 1)
/* For puts only: replaces another optimizer's entry, keeps its age and evicts nothing. It is
 * dropped if there is no such entry, or no room. */
#define STORE_USE_REDO UINT64_MAX

#define STORE_RECENT_NANOSECONDS (UINT64_C(1000000000) * 60 * 60 * 24 * 7)

typedef struct StoreResult {
    StoreOutcome outcome;
    StoreBytes code;
    StoreBytes reason;      /* text without a terminator; cut at 255 bytes */
    StoreBytes application; /* likewise */
    uint64_t optimizer_nanoseconds;
    uint8_t reason_code;
} StoreResult;

/* Its bytes are the store's, and good until the loop's next lookup or store_trim. */
typedef struct StoreHit {
    StoreTicket ticket; /* also set on STORE_MISS if the original is there */
    StoreDigest digest; /* set whatever the lookup finds, if the key has the module */
    StoreOutcome outcome;
    StoreBytes code;
    StoreBytes reason;
    uint8_t reason_code;
    size_t module_size; /* of the original */
    uint64_t optimizer_nanoseconds;
} StoreHit;

typedef enum StoreLookup {
    STORE_HIT,
    STORE_MISS,           /* absent, damaged, or made by another version of the optimizer */
    STORE_DENIED_BY_USER, /* whatever is stored; of the hit, only the ticket is set */
    STORE_UNKNOWN_TICKET, /* evicted, or not this owner's: the client must send the module */
} StoreLookup;

typedef struct StoreStats {
    uint64_t entries; /* this owner's results, those waiting for the writer included */
    uint64_t bytes;   /* of those results, their originals and their long requests */
    /* Changes whenever this owner loses an entry, differs for each set of denials, and lasts across
     * restarts. 0 while it has no entry on disk. */
    uint64_t generation;
    uint64_t denials_digest; /* of the modules that the owner has denied; 0 for none */
    uint64_t clock;
    /* This owner's warm-ups that started by then may have lost something that they stored or found;
     * and those that started by then have been refused room. Flush first to be sure. */
    uint64_t lost_until;
    uint64_t full_until;
    bool read_only; /* hits are served, and `problem` says why nothing is stored */
    uint64_t max_size;
    uint64_t file_size;
    uint64_t disk_percent; /* how much of the cap 100 `bytes` take */
    /* Since the store was opened, for all owners. */
    uint64_t evictions;
    uint64_t dropped;                 /* puts that were not stored */
    uint64_t damaged;                 /* values that failed their checksum, and files set aside */
    char problem[STORE_MESSAGE_SIZE]; /* why nothing is being stored, or "" */
} StoreStats;

/* Its strings must last as long as the store. */
typedef struct StoreConfig {
    const char *directory; /* made if missing, with its parents, for this user only */
    uint64_t max_size;     /* bytes on disk */
    uint64_t optimizer_version;
    /* Whether `max_size` is only the default or the configuration file's. Then a higher cap that
     * the cache was given earlier stays, until `configured_size` changes. */
    bool keeps_higher_cap;
    uint64_t configured_size;    /* the configuration file's, even if overridden; or 0 */
    const char *state_directory; /* for the denials; with NULL none can be added */
} StoreConfig;

typedef enum StoreOpenStatus {
    STORE_OPENED,
    STORE_IN_USE, /* another process holds this directory */
    STORE_FAILED, /* no memory, or a cap below STORE_MIN_SIZE */
} StoreOpenStatus;

/* `message` gives the cause of a failure. On STORE_OPENED it is "" or a warning for the log: a
 * damaged file was set aside, or the cache cannot be written (read-only, a newer format), in which
 * case the store works but keeps nothing new. Descriptors are close-on-exec. */
StoreOpenStatus store_open(const StoreConfig *config, Store **opened,
                           char message[STORE_MESSAGE_SIZE]);

/* Commits every put, then frees the store. Takes NULL. */
void store_close(Store *store);

/* Any thread. */
StoreHash store_hash(const void *data, size_t size);

/* A hit has had its checksums verified. */
StoreLookup store_get(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit);

/* The same without unpacking: of the code, the hit has only the size. */
StoreLookup store_find(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit);

/* The original behind a ticket, lent like a hit's code. False if this owner has no such ticket. */
bool store_get_original(Store *store, uint32_t owner, StoreTicket ticket, StoreBytes *module);

/* Its size and hash, without reading it. 0 if this owner has no such ticket. */
size_t store_describe_original(Store *store, uint32_t owner, StoreTicket ticket, StoreHash *hash);

/* Frees the memory that lookups have grown. */
void store_trim(Store *store);

/* Copies the result and returns at once; the next get is a hit. Replaces any result for that key.
 * Returns the original's ticket, or none if nothing is kept: an entry too large for the cap, an
 * unknown ticket, a full backlog, or no usable file. */
StoreTicket store_put(Store *store, const StoreKey *key, const StoreResult *result, StoreUse use);

/* For a result that was handed out but will not be put: no warm-up under way is whole any more. */
void store_note_loss(Store *store, uint32_t owner);

/* True once that warm-up has been refused room. */
bool store_is_full(Store *store, uint32_t owner, StoreUse use);

/* True while puts or hits come faster than the disk takes them. Hold warm-up back, and ask again in
 * a few milliseconds; otherwise they are dropped once the backlog is full. */
bool store_backlogged(Store *store);

void store_stats(Store *store, uint32_t owner, StoreStats *stats);

/* A new descriptor of the folder that the store works in, which is private and locked; or -1. */
int store_open_folder(Store *store);

/* The next two wait for the disk. Any thread (uv_queue_work). */

/* Commits every earlier put and hit. False, with the cause in the stats' `problem`, on failure. */
bool store_flush(Store *store);

/* Removes all of this owner's entries, earlier puts included, and gives the disk space back.
 * `removed` gets their number. False, with the cause in the stats' `problem`, on failure. */
bool store_clear(Store *store, uint32_t owner, uint64_t *removed);

#endif
