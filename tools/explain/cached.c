#include "tools/explain/cached.h"

#include "base/hash.h"
#include "clients/lib/entries.h"
#include "clients/lib/request.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/deny/list.h"

#include <stdlib.h>
#include <string.h>

typedef struct Search {
    Cached found;
    size_t module_size;
    ProtocolBytes options; /* the key that `get` would use */
} Search;

/* The data is NULL if the options could not be sent. */
static ProtocolBytes encode_options(const Task *task)
{
    SpvcacheSpecialization specialization = task_specialization(&task->values);
    SpvcacheRequest request = task_request(task, &specialization);
    ProtocolBytes options = {0};
    options.data = request_encode_options(&request, &options.size);
    free((void *)specialization.entries);
    return options;
}

static void conclude(Cached *found, CacheState state, ProtocolBytes detail)
{
    free(found->detail);
    found->state = state;
    found->detail = alloc_text(detail.data, detail.size);
}

static CacheState state_of(const Search *search, const ProtocolEntry *entry)
{
    ProtocolBytes wanted = search->options;
    if (!wanted.data || entry->options.size != wanted.size ||
        (wanted.size > 0 && memcmp(entry->options.data, wanted.data, wanted.size) != 0))
        return CACHE_OTHER_OPTIONS;
    if (!(entry->flags & PROTOCOL_ENTRY_CURRENT))
        return CACHE_OUTDATED;
    return entry->outcome == PROTOCOL_OUTCOME_FAILED ? CACHE_FAILED : CACHE_HIT;
}

static bool visit_entry(void *context, const ProtocolEntry *entry)
{
    Search *search = context;
    if (entry->module_size != search->module_size || entry->outcome == PROTOCOL_OUTCOME_CRASHED)
        return true;
    search->found.entries++;
    CacheState state = state_of(search, entry);
    bool is_unchanged = state >= CACHE_HIT && entry->outcome != PROTOCOL_OUTCOME_OPTIMIZED;
    if (state > search->found.state)
        conclude(&search->found, state, is_unchanged ? entry->reason : protocol_text(""));
    return true;
}

/* A denied module need not have an entry. */
static bool look_for_denial(SpvcacheClient *client, Cached *found, Attempt *attempt)
{
    DenyList denials;
    bool fetched = deny_list_fetch(client, &denials, attempt);
    const ProtocolDenial *denial = deny_list_find(&denials, &found->hash);
    if (denial && found->state < CACHE_DENIED)
        conclude(found, CACHE_DENIED, denial->text);
    deny_list_release(&denials);
    return fetched;
}

Cached cached_find(const Task *task)
{
    const Input *module = &task->input;
    Search search = {.module_size = module->size, .options = encode_options(task)};
    CodeHash hash = hash_code(module->bytes, module->size);
    memcpy(&search.found.hash, hash.bytes, sizeof search.found.hash);
    conclude(&search.found, CACHE_MISS, protocol_text(""));

    ProtocolSelection selection = {.filters = PROTOCOL_BY_HASH, .hash = search.found.hash};
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    if (!entries_ask_list(client, &selection, visit_entry, &search, &attempt) ||
        !look_for_denial(client, &search.found, &attempt))
        conclude(&search.found, CACHE_UNKNOWN, protocol_text(attempt.reason));
    spvcache_close(client);
    free((void *)search.options.data);
    return search.found;
}
