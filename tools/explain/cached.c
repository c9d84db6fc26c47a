#include "tools/explain/cached.h"

#include "base/hash.h"
#include "clients/lib/entries.h"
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

static ProtocolBytes encode_options(const OptimizeOptions *options)
{
    ProtocolSpec *specs = alloc_array(options->spec_count, sizeof *specs);
    for (size_t i = 0; i < options->spec_count; i++)
        specs[i] =
            (ProtocolSpec){options->spec[i].id, options->spec[i].size, options->spec[i].bits};
    protocol_sort_specs(specs, options->spec_count);
    ProtocolOptions wire = {
        .flags = (options->flags & OPTIMIZE_FREEZE ? PROTOCOL_FREEZE : 0) |
                 (options->flags & OPTIMIZE_STRIP_DEBUG ? PROTOCOL_STRIP_DEBUG : 0) |
                 (options->flags & OPTIMIZE_KEEP_DEBUG ? PROTOCOL_KEEP_DEBUG : 0) |
                 (options->flags & OPTIMIZE_FOR_DRIVER ? PROTOCOL_FOR_DRIVER : 0),
        .entry = options->entry,
        .passes = options->passes,
        .skip = options->skip,
        .specs = specs,
        .spec_count = options->spec_count,
    };
    size_t size = protocol_options_size(&wire);
    uint8_t *encoded = alloc_array(size + 1, 1);
    protocol_encode_options(encoded, &wire);
    free(specs);
    return (ProtocolBytes){encoded, size};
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
    if (entry->options.size != wanted.size ||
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

Cached cached_find(const Input *module, const OptimizeOptions *options)
{
    Search search = {.module_size = module->size, .options = encode_options(options)};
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
