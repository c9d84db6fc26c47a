/* The bodies of the requests that list or remove some of a user's entries, and of their reply. */
#ifndef SPVCACHE_PROTOCOL_ENTRIES_H
#define SPVCACHE_PROTOCOL_ENTRIES_H

#include "protocol/deny.h"

enum { PROTOCOL_MAX_CURSOR = 128 };

typedef enum ProtocolFilter {
    PROTOCOL_BY_HASH = 1 << 0,
    PROTOCOL_BY_APPLICATION = 1 << 1,
    PROTOCOL_BY_LAST_USE = 1 << 2,
} ProtocolFilter;

/* The entries that pass every filter that is named. All zero selects all the user's. */
typedef struct ProtocolSelection {
    uint32_t filters;          /* ProtocolFilter bits */
    ProtocolHash hash;         /* of the original */
    ProtocolBytes application; /* not empty */
    uint64_t used_before;      /* nanoseconds since 1970 */
} ProtocolSelection;

/* For PROTOCOL_ENTRIES_LIST, _EXPORT and _REMOVE. */
typedef struct ProtocolEntriesRequest {
    ProtocolSelection selection;
    ProtocolBytes cursor; /* from the page before, or nothing for the first */
} ProtocolEntriesRequest;

/* Writes the whole frame and returns its size. */
size_t protocol_encode_entries_request(uint8_t out[PROTOCOL_SMALL_BUFFER], ProtocolHeader header,
                                       const ProtocolEntriesRequest *request);
ProtocolError protocol_decode_entries_request(ProtocolBytes body, ProtocolEntriesRequest *request);

/* A PROTOCOL_ENTRIES body. A page may be empty without being the last. */
typedef struct ProtocolPage {
    uint32_t count;        /* of the entries that it lists, or that were removed */
    ProtocolBytes cursor;  /* opaque; empty on the last page */
    ProtocolBytes entries; /* for protocol_next_entry; none after a removal */
} ProtocolPage;

/* Writes the whole frame except the entries at its end, and returns the size written. */
size_t protocol_encode_page(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id,
                            const ProtocolPage *page);
bool protocol_decode_page(ProtocolBytes body, ProtocolPage *page);

/* More may be added. */
typedef enum ProtocolOutcome {
    PROTOCOL_OUTCOME_OPTIMIZED = 1,
    PROTOCOL_OUTCOME_UNCHANGED = 2,
    PROTOCOL_OUTCOME_FALLBACK = 3, /* unchanged, because the optimizer's own check failed */
    PROTOCOL_OUTCOME_CRASHED = 4,  /* no answer yet: a worker died on it once, so it is a miss */
    PROTOCOL_OUTCOME_FAILED = 5,   /* unchanged, because it crashed two workers or overran */
} ProtocolOutcome;

typedef enum ProtocolEntryFlag {
    PROTOCOL_ENTRY_CURRENT = 1 << 0, /* made by the daemon's own optimizer; otherwise a miss */
    PROTOCOL_ENTRY_WARMED = 1 << 1,  /* its last use was a warm-up's, not an application's */
    PROTOCOL_ENTRY_DENIED = 1 << 2,  /* the user has denied its original, so it is not served */
} ProtocolEntryFlag;

typedef struct ProtocolEntry {
    ProtocolHash hash;     /* of the original; two originals can share one */
    ProtocolTicket ticket; /* of the original */
    uint8_t outcome;       /* ProtocolOutcome */
    uint8_t flags;         /* ProtocolEntryFlag bits */
    uint32_t module_size;
    uint32_t output_size; /* 0 unless it is optimized */
    uint64_t made;        /* this and the next are nanoseconds since 1970 */
    uint64_t last_used;
    uint64_t optimizer_version;
    uint64_t optimizer_nanoseconds;
    ProtocolBytes reason;      /* may quote the module, so escape it before showing it */
    ProtocolBytes application; /* the one whose request made the entry */
    ProtocolBytes options;     /* from protocol_encode_options */
    /* Only for PROTOCOL_ENTRIES_EXPORT, in a page's first entry of each original, unless that is
     * damaged: the original in store/packing.h's PACKING_SMALL. */
    ProtocolBytes packed_module;
} ProtocolEntry;

size_t protocol_entry_size(const ProtocolEntry *entry);
void protocol_encode_entry(uint8_t *out, const ProtocolEntry *entry);
/* Takes one off the front of `entries`. False at the end, where bytes left over mean a bad body. */
bool protocol_next_entry(ProtocolBytes *entries, ProtocolEntry *entry);

#endif
