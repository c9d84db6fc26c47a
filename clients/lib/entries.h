/*
 * Requests about the user's entries. The `spvcache` command links these; they are not exported.
 * None counts as a use of an entry, or as a hit. Each page has the attempt's whole time anew.
 */
#ifndef SPVCACHE_LIB_ENTRIES_H
#define SPVCACHE_LIB_ENTRIES_H

#include "clients/lib/attempt.h"
#include "protocol/entries.h"

typedef struct EntriesPage {
    ProtocolPage page;
    void *body; /* which that points into; the caller frees it, also after a failure */
} EntriesPage;

bool entries_ask_page(SpvcacheClient *client, ProtocolType type,
                      const ProtocolEntriesRequest *request, EntriesPage *page, Attempt *attempt);

/* The entry's bytes are good until it returns, and it may use the client. False ends the listing,
 * which is no failure. */
typedef bool EntryVisitor(void *context, const ProtocolEntry *entry);

/*
 * Shows each entry once, by rising hash, and those of one original (one ticket) together. It covers
 * all that was answered before the call; what comes or goes meanwhile may be left out.
 */
bool entries_ask_list(SpvcacheClient *client, const ProtocolSelection *selection,
                      EntryVisitor *visit, void *context, Attempt *attempt);

/* The selection must have a filter. `removed` gets the number that went, also after a failure. */
bool entries_ask_removal(SpvcacheClient *client, const ProtocolSelection *selection,
                         uint64_t *removed, Attempt *attempt);

#endif
