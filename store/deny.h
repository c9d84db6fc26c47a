/* The deny list: the modules that a user has denied, and those that the optimizer failed on.
 *
 * Except for the first two, these calls wait for the disk, like store_flush.
 */
#ifndef SPVCACHE_STORE_DENY_H
#define SPVCACHE_STORE_DENY_H

#include "store/store.h"

/* For each owner. A denial whose original would pass the second is stored without it. */
enum { STORE_MAX_DENIALS = 4096, STORE_MAX_DENIED_BYTES = 256 << 20 };

typedef struct StoreDenial {
    uint32_t owner;
    StoreHash hash;
    bool by_user;  /* otherwise it is an entry with the outcome STORE_DENIED */
    uint64_t time; /* nanoseconds since 1970; 0 if unknown */
    /* The original. A listing gives only its size, which is 0 if the bytes are not known. */
    StoreBytes module;
    StoreBytes text; /* the user's note, or the entry's reason; cut at 255 bytes */
    StoreBytes application;
    StoreBytes request;
} StoreDenial;

typedef enum StoreDenyStatus {
    STORE_DENY_DONE,
    STORE_DENY_NOT_FOUND,
    STORE_DENY_FAILED,
} StoreDenyStatus;

/* What a call leaves behind. It starts as zeros. */
typedef struct StoreDenyResult {
    StoreDenyStatus status;
    char message[STORE_MESSAGE_SIZE]; /* unless done, why not */
    void *module;                     /* from store_deny_get; the caller frees it */
    size_t module_size;
} StoreDenyResult;

/* Whether the user has denied it. */
bool store_is_denied(Store *store, uint32_t owner, const StoreHash *hash);
/* True once for a denial that lacks its original: pass that to store_deny_complete. */
bool store_deny_wants_original(Store *store, uint32_t owner, const StoreHash *hash);

/* In force and on disk when it returns. Without a module, the cache's original is kept, if there is
 * one. For a module that is denied already, this adds what was missing and replaces the note. */
void store_deny_add(Store *store, const StoreDenial *denial, StoreDenyResult *result);
/* The same, but it does nothing to a module that is not denied. */
void store_deny_complete(Store *store, const StoreDenial *denial, StoreDenyResult *result);

/* These two go by the owner and the hash, and cover both kinds. */
void store_deny_remove(Store *store, const StoreDenial *denial, StoreDenyResult *result);
void store_deny_get(Store *store, const StoreDenial *denial, StoreDenyResult *result);

/* The bytes are good until it returns. False ends the listing. */
typedef bool StoreDenialVisitor(void *context, const StoreDenial *denial);

/* The user's own denials come first. It reads the record of each of the owner's entries. */
void store_deny_list(Store *store, uint32_t owner, StoreDenialVisitor *visit, void *context,
                     StoreDenyResult *result);

#endif
